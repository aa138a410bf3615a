package dev.postern.common.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SecretScannerRedactionTest {
    private static final String LABEL = "RSA PRIVATE KEY";
    private static final String PASSWORD = "correct-hörse-battery";
    private static final String LONG_VALUE = new GeneratedSecrets(1).base62(3 * SecretFormat.MAX_MATCH);

    private static final SecretScanner SEARCH = new SecretScanner(Stream.concat(
                    Stream.of(PASSWORD, "battery-and-staple", LONG_VALUE, "<<REDACTED>>")
                            .map(value -> SecretFormat.exactly("a value", value)),
                    SecretFormat.WELL_KNOWN.stream())
            .toList());

    private final GeneratedSecrets secrets = new GeneratedSecrets(2);

    private static String redact(String content) {
        return new String(SEARCH.redact(content.getBytes(UTF_8)), UTF_8);
    }

    @Test
    void replacesEachValueAndNothingElse() {
        for (String secret : Stream.concat(secrets.tokens().stream(), Stream.of(PASSWORD, LONG_VALUE))
                .toList()) {
            assertThat(redact("é = \"" + secret + "\"\r\n" + secret)).isEqualTo("é = \"REDACTED\"\r\nREDACTED");
        }
    }

    @Test
    void keepsBytesThatAreNoText() {
        assertThat(SEARCH.redact(("\377\0" + secrets.checksummed("ghp_") + "\200").getBytes(ISO_8859_1)))
                .isEqualTo("\377\0REDACTED\200".getBytes(ISO_8859_1));
    }

    @Test
    void replacesOverlappingValuesAsOne() {
        assertThat(redact("a " + PASSWORD + "-and-staple b")).isEqualTo("a REDACTED b");
    }

    @Test
    void replacesAKeyThroughItsEndAndKeepsTheLineNumbers() {
        List<String> lines = secrets.keyLines(2400);

        assertThat(redact("a\n" + GeneratedSecrets.pem(LABEL, lines, "\r\n") + "\nb"))
                .isEqualTo("a\nREDACTED" + "\r\n".repeat(lines.size() + 1) + "\nb");
        assertThat(redact("{\"key\": \"" + GeneratedSecrets.pem(LABEL, lines, "\\n") + "\\n\"}"))
                .isEqualTo("{\"key\": \"REDACTED\\n\"}");
        assertThat(redact("Private-Lines: 2\n" + String.join("\n", secrets.keyLines(60)) + "\nPrivate-MAC: 0a1b\nb"))
                .isEqualTo("REDACTED\n\n\n\nb");
    }

    @Test
    void replacesAKeyThatCodeWritesLineByLine() {
        String key = GeneratedSecrets.pem(LABEL, secrets.keyLines(600), "\n");
        for (String line : List.of("key.append(\"%s\");", "echo \"%s\" >> key.pem", "-%s")) {
            assertThat(redact(key.lines().map(line::formatted).collect(joining("\n")))
                            .replace("\n", ""))
                    .isEqualTo(line.formatted("REDACTED"));
        }
    }

    @Test
    void replacesAKeyWithoutAnEndAsFarAsItsBase64Goes() {
        String cut = "-----BEGIN " + LABEL + "-----\n" + String.join("\n", secrets.keyLines(100));

        assertThat(redact(cut + "\nint x = 1;\n" + GeneratedSecrets.pem(LABEL, secrets.keyLines(48), "\n")))
                .isEqualTo("REDACTED\n\n\n\nint x = 1;\nREDACTED\n\n");
    }

    @Test
    void replacesWhatAReplacementForms() {
        assertThat(redact("a <<" + PASSWORD + ">> b")).isEqualTo("a REDACTED b");
        assertThat(redact("a " + "<<".repeat(1000) + PASSWORD + ">>".repeat(1000)))
                .isEqualTo("REDACTED");
    }

    @Property(seed = "11", tries = 500)
    void aSearchOfTheResultFindsNothing(@ForAll long seed) {
        GeneratedSecrets generated = new GeneratedSecrets(seed);
        List<String> parts = new ArrayList<>(generated.tokens());
        parts.addAll(generated.keyLines(100));
        parts.add(GeneratedSecrets.pem(LABEL, generated.keyLines(200), "\n"));
        parts.addAll(
                List.of(PASSWORD, "-----BEGIN " + LABEL + "-----", "-----END " + LABEL + "-----", "ghp_", "glpat-"));
        List<String> glue = List.of("", "", "\n", " ", "\\n", "-", "<<", ">>", generated.base62(32));
        Random random = new Random(seed);
        StringBuilder content = new StringBuilder(PASSWORD);
        for (int i = 0; i < 30; i++) {
            content.append(glue.get(random.nextInt(glue.size()))).append(parts.get(random.nextInt(parts.size())));
        }

        String redacted = redact(content.toString());

        assertThat(SEARCH.find(redacted.getBytes(UTF_8))).isEmpty();
        assertThat(redacted.split("\n", -1)).hasSameSizeAs(content.toString().split("\n", -1));
    }
}
