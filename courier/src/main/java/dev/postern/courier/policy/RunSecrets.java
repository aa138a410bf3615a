package dev.postern.courier.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.secrets.SecretFormat;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Text;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values of the run's own secrets, which the agent may know and must not publish. */
public final class RunSecrets {
    /** A shorter value would be found in ordinary text. */
    private static final int MIN_LENGTH = 12;

    /** Matches a line of a key file or a JSON credential that is secret by itself, unlike its headers and braces. */
    private static final Pattern DISTINCTIVE_LINE = Pattern.compile("\\S{32,}");

    private final Map<String, String> namesByValue = new LinkedHashMap<>();
    private final SecretMasker masker;

    public RunSecrets(SecretMasker masker) {
        this.masker = masker;
    }

    /** Returns whether there is a value that was not known before. */
    public boolean read(Path mounted) throws IOException {
        if (!Files.isDirectory(mounted)) {
            return false;
        }
        int known = namesByValue.size();
        try (Stream<Path> files =
                Files.find(mounted, 2, (_, attributes) -> attributes.isRegularFile(), FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : files.toList()) {
                add(String.valueOf(file.getFileName()), new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return namesByValue.size() > known;
    }

    public void add(String name, String saved) {
        String value = Text.trimSecret(saved).strip();
        masker.add(value);
        Stream.concat(Stream.of(value), value.lines().map(String::strip).filter(DISTINCTIVE_LINE.asMatchPredicate()))
                .filter(part -> part.length() >= MIN_LENGTH)
                .forEach(part -> namesByValue.putIfAbsent(part, name));
    }

    public List<SecretFormat> formats() {
        return namesByValue.entrySet().stream()
                .map(secret -> SecretFormat.exactly("the value of the secret " + secret.getValue(), secret.getKey()))
                .toList();
    }
}
