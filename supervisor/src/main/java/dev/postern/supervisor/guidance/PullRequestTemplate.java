package dev.postern.supervisor.guidance;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds a repository's template for pull requests, where GitHub and Gitea look for it. */
public final class PullRequestTemplate {
    private static final List<String> FOLDERS = List.of(".github", ".gitea", ".forgejo", "", "docs");
    private static final Pattern NAME = Pattern.compile("(?i)pull_request_template(\\.md|\\.txt)?");
    private static final int MAX_BYTES = 16 << 10;

    private PullRequestTemplate() {}

    public static Optional<String> read(Path directory) throws IOException {
        ConfinedFolder clone = new ConfinedFolder(directory.toRealPath());
        return FOLDERS.stream()
                .flatMap(folder -> clone.list(clone.root().resolve(folder), NAME.asMatchPredicate()).stream())
                .flatMap(file -> clone.read(file, MAX_BYTES).stream())
                .map(ConfinedFolder.TextFile::content)
                .findFirst();
    }
}
