package dev.postern.common.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the keys of one Kubernetes Secret. Each method returns nothing if the Secret has no such key. */
@FunctionalInterface
public interface SecretReader {
    Optional<byte[]> read(String key) throws IOException;

    /** For a Secret that is mounted as a folder, with one file for each key. */
    static SecretReader mountedAt(Path folder) {
        return key -> Files.exists(folder.resolve(key))
                ? Optional.of(Files.readAllBytes(folder.resolve(key)))
                : Optional.empty();
    }

    default Optional<String> readText(String key) throws IOException {
        return read(key).map(bytes -> new String(bytes, UTF_8));
    }

    /** The text without a byte order mark or surrounding white space. */
    default Optional<String> readTrimmed(String key) throws IOException {
        return readText(key).map(text -> Text.trimSecret(text).strip());
    }
}
