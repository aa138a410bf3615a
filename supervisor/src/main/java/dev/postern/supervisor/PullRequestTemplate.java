package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.Constants;

/** Finds a repository's template for pull requests, where GitHub and Gitea look for it. */
final class PullRequestTemplate {
    private static final List<String> FOLDERS = List.of(".github", ".gitea", ".forgejo", "", "docs");
    private static final int MAX_BYTES = 16 << 10;

    private PullRequestTemplate() {}

    static Optional<String> read(Path directory) throws IOException {
        Path clone = directory.toRealPath();
        for (Path folder :
                FOLDERS.stream().map(clone::resolve).filter(Files::isDirectory).toList()) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, PullRequestTemplate::isTemplate)) {
                for (Path file : files) {
                    // It may be a link to another file of the repository, but not to one outside it or in .git.
                    Path real = file.toRealPath();
                    if (real.startsWith(clone) && !real.startsWith(clone.resolve(Constants.DOT_GIT))) {
                        try (InputStream in = Files.newInputStream(real)) {
                            return Optional.of(new String(in.readNBytes(MAX_BYTES), UTF_8).replace("\uFEFF", ""));
                        }
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isTemplate(Path file) {
        return file.getFileName().toString().matches("(?i)pull_request_template(\\.md|\\.txt)?")
                && Files.isRegularFile(file);
    }
}
