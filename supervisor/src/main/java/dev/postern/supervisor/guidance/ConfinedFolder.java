package dev.postern.supervisor.guidance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Reads below one folder. Links are followed, but a path that ends outside the folder or in a {@code .git} counts as
 * missing, and so does one that cannot be read.
 *
 * @param root a real path
 */
record ConfinedFolder(Path root) {
    static final int MAX_FILE_BYTES = 128 << 10;

    private static final int MAX_LISTED_ENTRIES = 1_000;
    private static final Path GIT_FOLDER = Path.of(".git");

    /**
     * @param file a real path
     * @param content without a byte order mark or carriage returns
     */
    record TextFile(Path file, String content, boolean isTruncated) {}

    Optional<Path> resolve(Path path) {
        return realPath(path).filter(this::contains);
    }

    boolean leadsOutside(Path path) {
        return realPath(path).filter(real -> !contains(real)).isPresent();
    }

    /** Is empty for anything but a regular file of text. Opening a FIFO, for example, would block. */
    Optional<TextFile> read(Path path) {
        return read(path, MAX_FILE_BYTES);
    }

    Optional<TextFile> read(Path path, int maxBytes) {
        return resolve(path).filter(Files::isRegularFile).flatMap(file -> readText(file, maxBytes));
    }

    /** Returns the entries that are not hidden, in the order of their names. */
    List<Path> list(Path folder) {
        return list(folder, name -> !name.startsWith("."));
    }

    List<Path> list(Path folder, Predicate<String> isWanted) {
        if (resolve(folder).filter(Files::isDirectory).isEmpty()) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> isWanted.test(String.valueOf(entry.getFileName())))
                    .limit(MAX_LISTED_ENTRIES)
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException _) {
            return List.of();
        }
    }

    /** Returns the path from the root, on one line. */
    String nameOf(Path path) {
        return Text.singleLine(root.relativize(path).toString());
    }

    private boolean contains(Path real) {
        return real.startsWith(root)
                && StreamSupport.stream(root.relativize(real).spliterator(), false)
                        .noneMatch(GIT_FOLDER::equals);
    }

    private static Optional<Path> realPath(Path path) {
        try {
            return Files.exists(path) ? Optional.of(path.toRealPath()) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private static Optional<TextFile> readText(Path file, int maxBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            String saved = new String(in.readNBytes(maxBytes), UTF_8);
            String content = saved.replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
            return content.contains("\0") ? Optional.empty() : Optional.of(new TextFile(file, content, in.read() >= 0));
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
