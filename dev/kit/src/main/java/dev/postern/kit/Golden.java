package dev.postern.kit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compares generated text with a committed file, which {@code make golden} rewrites. */
public final class Golden {
    private Golden() {}

    /**
     * Returns the file's content, for the caller to compare with {@code actual}. With {@code UPDATE_GOLDEN=true}, it
     * first writes {@code actual} to the file.
     */
    public static String expected(Path file, String actual) throws IOException {
        if (Boolean.parseBoolean(System.getenv("UPDATE_GOLDEN"))) {
            Files.writeString(file, actual);
        }
        return Files.readString(file);
    }
}
