package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.protocol.Mask;
import dev.postern.protocol.SecretFormat;
import dev.postern.protocol.Text;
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
final class RunSecrets {
    /** A shorter value would be found in ordinary text. */
    private static final int SHORTEST = 12;

    /** A line of a key file or a JSON credential that is worth knowing by itself, unlike its headers and braces. */
    private static final Pattern TELLING_LINE = Pattern.compile("\\S{32,}");

    private final Map<String, String> namesByValue = new LinkedHashMap<>();
    private final Mask mask;

    RunSecrets(Mask mask) {
        this.mask = mask;
    }

    /** Returns whether there is a value that was not known before. */
    boolean read(Path mounted) throws IOException {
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

    void add(String name, String saved) {
        String value = Text.secret(saved).strip();
        mask.add(value);
        Stream.concat(Stream.of(value), value.lines().map(String::strip).filter(TELLING_LINE.asMatchPredicate()))
                .filter(part -> part.length() >= SHORTEST)
                .forEach(part -> namesByValue.putIfAbsent(part, name));
    }

    List<SecretFormat> formats() {
        return namesByValue.entrySet().stream()
                .map(secret -> SecretFormat.exactly("the value of the secret " + secret.getValue(), secret.getKey()))
                .toList();
    }
}
