package dev.postern.cli.init;

import dev.postern.cli.repository.Git;
import dev.postern.common.RunFailure;
import java.nio.file.Path;
import java.util.List;

/** The user's own clone of a repository. */
record LocalClone(Path root) {
    private static final String ORIGIN = "origin";

    static LocalClone containing(Path folder) throws RunFailure {
        Git git = new Git(List.of("-C", folder.toString()));
        try {
            return new LocalClone(
                    Path.of(git.run("rev-parse", "--show-toplevel").stripTrailing()));
        } catch (Git.Failed e) {
            throw new RunFailure(
                    "run init in a clone of your repository, or name the clone with -C; " + e.getMessage());
        }
    }

    /** Returns the address of the remote {@code origin}, or of the only remote. */
    String originUrl() throws RunFailure {
        Git git = new Git(List.of("-C", root.toString()));
        List<String> remotes = git.run("remote").lines().toList();
        if (remotes.size() != 1 && !remotes.contains(ORIGIN)) {
            throw new RunFailure("the clone has no remote named origin. Pass the repository's address with --url");
        }
        return git.run("remote", "get-url", "--", remotes.size() == 1 ? remotes.getFirst() : ORIGIN)
                .strip();
    }
}
