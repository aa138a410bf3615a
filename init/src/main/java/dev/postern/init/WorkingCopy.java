package dev.postern.init;

import dev.postern.protocol.Author;
import dev.postern.protocol.Branches;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One clone in the workspace. */
final class WorkingCopy {
    private static final String REMOTE_BRANCHES = "refs/remotes/origin/";

    private final Access access;
    private final Path directory;
    private final NativeGit git;

    private WorkingCopy(Access access, Path directory) {
        this.access = access;
        this.directory = directory;
        this.git = new NativeGit(directory, access.gitConfig());
    }

    static WorkingCopy cloneFrom(Access access, Path directory, Author author) throws RunFailure, IOException {
        WorkingCopy copy = new WorkingCopy(access, Files.createDirectories(directory));
        copy.git.run(
                "clone",
                "--quiet",
                "--no-checkout",
                "--config",
                "user.name=" + author.name(),
                "--config",
                "user.email=" + author.email(),
                "--",
                access.url().toString(),
                ".");
        return copy;
    }

    /** A branch is checked out as itself, so that a bare {@code git push} works on it. */
    void checkOut(@Nullable String ref) throws RunFailure {
        if (ref == null) {
            git.run("reset", "--quiet", "--hard");
        } else if (git.commit(REMOTE_BRANCHES + ref).isPresent()) {
            git.run("checkout", "--quiet", "--force", "--track", "-B", ref, REMOTE_BRANCHES + ref, "--");
        } else {
            git.run("checkout", "--quiet", "--force", "--detach", resolve(ref), "--");
        }
    }

    Checkout startBranch(Branches branches, @Nullable String ref) throws RunFailure {
        Optional<String> baseTip = git.commit(REMOTE_BRANCHES + branches.base());
        String start = ref != null
                ? resolve(ref)
                : baseTip.orElseThrow(() ->
                        new RunFailure("the base branch " + branches.base() + " was not found in " + access.url()));
        git.run("checkout", "--quiet", "--force", "-B", branches.head(), start, "--");
        return new Checkout(access.url(), start, baseTip.orElse(null));
    }

    /** A copy and not links, which would let the agent change what the courier trusts. */
    void copyObjectsTo(Path bareRepository) throws RunFailure, IOException {
        git.run("init", "--quiet", "--bare", "--template=", bareRepository.toString());
        for (String part : List.of("objects", "packed-refs")) {
            Folders.copy(directory.resolve(".git").resolve(part), bareRepository.resolve(part));
        }
    }

    /** For runs without delivery, whose agent pushes for itself. */
    void keepAccess() throws RunFailure {
        for (Map.Entry<String, String> setting : access.gitConfig().entrySet()) {
            git.run("config", setting.getKey(), setting.getValue());
        }
        git.run("config", "push.autoSetupRemote", "true");
    }

    private String resolve(String ref) throws RunFailure {
        for (String candidate : List.of(REMOTE_BRANCHES + ref, ref)) {
            Optional<String> commit = git.commit(candidate);
            if (commit.isPresent()) {
                return commit.get();
            }
        }
        // A clone has only branches and tags, and this may be a pull request's ref or a commit outside them.
        String notFound = "the ref " + ref + " was not found in " + access.url();
        try {
            git.run("fetch", "--quiet", "--", "origin", ref);
        } catch (RunFailure e) {
            throw new RunFailure(notFound, e);
        }
        return git.commit("FETCH_HEAD").orElseThrow(() -> new RunFailure(notFound));
    }
}
