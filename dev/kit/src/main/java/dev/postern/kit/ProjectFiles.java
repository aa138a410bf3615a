package dev.postern.kit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the project's files from a test, which Maven runs in its module's folder. */
public final class ProjectFiles {
    private ProjectFiles() {}

    public static Path path(String fromRoot) {
        return Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
                .filter(folder -> Files.isDirectory(folder.resolve(".mvn")))
                .findFirst()
                .orElseThrow()
                .resolve(fromRoot);
    }
}
