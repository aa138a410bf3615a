package dev.postern.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The credentials here are put together from parts, so that this file holds none. */
class SecretSearchTest {
    private static final SecretSearch SEARCH = new SecretSearch(SecretFormat.WELL_KNOWN);
    private static final String PEM = "-----BEGIN RSA " + "PRIVATE KEY-----";

    private static String random(int length) {
        return "Q7mZ2kLp9RvT4bNc".repeat(length).substring(0, length);
    }

    static Stream<String> credentials() {
        return Stream.of(
                "ghp_" + random(36),
                "ghs_" + (random(100) + ".").repeat(5) + random(11),
                "github_pat_" + random(82),
                "glpat-" + random(20),
                "AKIA" + random(16).toUpperCase(Locale.ROOT),
                "sk-ant-api03-" + random(95),
                "sk-proj-" + random(100),
                "AIza" + random(35),
                "xoxb-" + "1234567890-" + random(24),
                "sk_live_" + random(24),
                "npm_" + random(36));
    }

    @ParameterizedTest
    @MethodSource("credentials")
    void findsAndMasksAWholeToken(String token) {
        assertThat(SEARCH.in(("key = \"" + token + "\"").getBytes(UTF_8)))
                .map(SecretSearch.Match::text)
                .containsExactly(token);
        assertThat(new Mask().apply("é " + token + ".")).isEqualTo("é ***.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\n",
                "\r\n",
                "\\n",
                "\\n\" +\n    \"",
                "\n  ",
                "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n"
            })
    void findsAPrivateKeyHoweverItIsQuoted(String between) {
        assertThat(SEARCH.in((PEM + between + random(64)).getBytes(UTF_8))).hasSize(1);
    }

    @Test
    void passesPlaceholdersAndCodeThatHandlesKeys() {
        String text = String.join(
                "\n",
                "ghp_" + "x".repeat(36),
                "AKIA" + "IOSFODNN7EXAMPLE",
                "sk-ant-...",
                "pem.startsWith(\"" + PEM + "\")",
                PEM + "\n...\n-----END",
                PEM + "\\n...\",\n  clientSecret: \"" + random(40),
                "base64+AKIA" + "ABCDEFGHIJKLMNOP+more");

        assertThat(SEARCH.in(text.getBytes(UTF_8))).isEmpty();
    }

    @Property(seed = "9", tries = 500)
    void findsATokenOnceWhereverAStreamIsCut(
            @ForAll @IntRange(min = 62_500, max = 66_000) int offset,
            @ForAll @IntRange(min = 0, max = 70_000) int after)
            throws IOException {
        String token = "ghs_" + random(516);
        List<String> found = new ArrayList<>();

        SEARCH.in(
                new ByteArrayInputStream((" ".repeat(offset) + token + " ".repeat(after)).getBytes(UTF_8)),
                match -> found.add(match.text()));

        assertThat(found).containsExactly(token);
    }
}
