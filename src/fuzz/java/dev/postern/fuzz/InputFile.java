package dev.postern.fuzz;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** For a parser that reads only files. */
public final class InputFile {
    private static Path file;

    private InputFile() {}

    /** Each call overwrites the same file. */
    public static Path with(byte[] content) {
        try {
            if (file == null) {
                file = Files.createTempFile("postern-fuzz", "");
                file.toFile().deleteOnExit();
            }
            // Some file systems write a truncated file to the disk at once, which is far slower.
            Files.deleteIfExists(file);
            return Files.write(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
