package dev.postern.init;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.TransientFailure;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.InitPlan;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One clone in the workspace. */
record WorkingCopy(NativeGit git, URI url, InitPlan.Clone repo) {
    private static final String REMOTE_BRANCHES = "refs/remotes/origin/";
    private static final int SHA1_CHARS = 40;

    void cloneWithAuthor(Author author) throws RunFailure {
        download(
                "clone",
                "--no-checkout",
                "--config",
                "user.name=" + author.name(),
                "--config",
                "user.email=" + author.email(),
                "--",
                url.toString(),
                ".");
        // A shallow clone would otherwise know only its first branch as one of origin's.
        git.run("remote", "set-branches", "origin", "*");
    }

    /** A branch is checked out as itself, so that a bare {@code git push} works on it. */
    void checkOut() throws RunFailure {
        String ref = repo.ref();
        if (ref == null) {
            git.run("reset", "--quiet", "--hard");
        } else if (branchTip(ref).isPresent()) {
            git.run("checkout", "--quiet", "--force", "--track", "-B", ref, REMOTE_BRANCHES + ref, "--");
        } else {
            git.run("checkout", "--quiet", "--force", "--detach", resolve(ref), "--");
        }
    }

    String baseTip(String base) throws RunFailure {
        String tip = branchTip(base).orElse(null);
        if (tip == null) {
            throw new RunFailure(
                    branchNames().isEmpty()
                            ? url + " is empty, and a pull request needs a base branch: push a first commit"
                            : "the base branch " + base + " was not found in " + url
                                    + ": check delivery.pullRequest.base");
        }
        if (tip.length() != SHA1_CHARS) {
            throw new RunFailure(url + " uses SHA-256 object ids, and delivery supports only SHA-1 repositories");
        }
        return tip;
    }

    /** Returns the commit of the recipe's ref, or the given commit if the recipe has no ref. */
    String resolveRefOr(String commit) throws RunFailure {
        return repo.ref() == null ? commit : resolve(repo.ref());
    }

    /** Returns all of the remote's branches, sorted. A shallow clone has only one of them, so it asks the remote. */
    Set<String> branchNames() throws RunFailure {
        String prefix = "\t" + (repo.depth() == null ? REMOTE_BRANCHES : "refs/heads/");
        String listing = git.run(
                repo.depth() == null
                        ? List.of("for-each-ref", "--format=%(objectname)%09%(refname)", REMOTE_BRANCHES)
                        : List.of("ls-remote", "--heads", "origin"));
        return listing.lines()
                .filter(line -> line.contains(prefix))
                .map(line -> line.substring(line.indexOf(prefix) + prefix.length()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    Optional<String> defaultBranch() throws RunFailure {
        return git.lastLineOf("symbolic-ref", "--quiet", REMOTE_BRANCHES + "HEAD")
                .map(ref -> ref.substring(REMOTE_BRANCHES.length()));
    }

    /** A commit counts as its own ancestor. */
    boolean hasAncestor(String tip, String commit) throws RunFailure {
        deepenToMergeBase(tip, commit);
        return git.lastLineOf("merge-base", tip, commit).filter(commit::equals).isPresent();
    }

    /**
     * Checks a commit on the base that the forge has named, and that the clone may not have. A shallow clone has the base
     * back to the merge base, so a commit that it does not have is older, and is an ancestor.
     */
    boolean lacksAncestor(String tip, String commit) throws RunFailure {
        return git.resolveCommit(commit).isPresent()
                ? git.lastLineOf("merge-base", tip, commit)
                        .filter(commit::equals)
                        .isEmpty()
                : repo.depth() == null || commit.isEmpty();
    }

    boolean isMerge(String commit) throws RunFailure {
        return git.resolveCommit(commit + "^2").isPresent();
    }

    Instant timeOfMergeBase(String one, String other) throws RunFailure {
        Optional<String> shared = git.lastLineOf("merge-base", one, other);
        Optional<String> seconds =
                shared.isEmpty() ? shared : git.lastLineOf("log", "-1", "--format=%ct", shared.get(), "--");
        return Instant.ofEpochSecond(seconds.filter(time -> time.matches("\\d{1,10}"))
                .map(Long::parseLong)
                .orElse(0L));
    }

    Checkout startBranch(Branches branches, String start, String baseTip) throws RunFailure {
        deepenToMergeBase(start, baseTip);
        git.run("checkout", "--quiet", "--force", "-B", branches.head(), start, "--");
        return new Checkout(url, branches, start, baseTip);
    }

    void checkOutSubmodules() throws RunFailure {
        if (repo.submodules()) {
            Submodules.checkOut(git, url);
        }
    }

    /** The files are copied, because links would let the agent change objects that the courier trusts. */
    void copyObjectsTo(Path bareRepository) throws RunFailure, IOException {
        git.run("init", "--quiet", "--bare", "--template=", bareRepository.toString());
        git.run("config", "--file", bareRepository.resolve("config").toString(), "gc.auto", "0");
        git.run("pack-refs", "--all");
        for (String part : List.of("objects", "packed-refs", "shallow")) {
            Path source = git.directory().resolve(".git").resolve(part);
            if (Files.exists(source)) {
                Folders.copy(source, bareRepository.resolve(part));
            }
        }
    }

    void storeConfig(Map<String, String> config) throws RunFailure {
        for (Map.Entry<String, String> setting : config.entrySet()) {
            git.run("config", setting.getKey(), setting.getValue());
        }
        git.run("config", "push.autoSetupRemote", "true");
    }

    Optional<String> branchTip(String name) throws RunFailure {
        String remote = "refs/heads/" + name;
        if (repo.depth() != null
                && git.resolveCommit(REMOTE_BRANCHES + name).isEmpty()
                && git.run(List.of("ls-remote", "origin", remote)).contains("\t" + remote)) {
            download("fetch", "--", "origin", "+" + remote + ":" + REMOTE_BRANCHES + name);
        }
        return git.resolveCommit(REMOTE_BRANCHES + name);
    }

    private String resolve(String ref) throws RunFailure {
        Optional<String> known = branchTip(ref);
        if (known.isEmpty()) {
            known = git.resolveCommit(ref);
        }
        if (known.isPresent()) {
            return known.get();
        }
        // A clone has only branches and tags, and this may be a pull request's ref or a commit outside them.
        String notFound = "the ref " + ref + " was not found in " + url;
        try {
            download("fetch", "--", "origin", ref);
        } catch (TransientFailure e) {
            throw e;
        } catch (RunFailure e) {
            throw new RunFailure(notFound, e);
        }
        return git.resolveCommit("FETCH_HEAD").orElseThrow(() -> new RunFailure(notFound));
    }

    /** The courier measures the pull request from the merge base, so a shallow clone must reach that far. */
    private void deepenToMergeBase(String start, String baseTip) throws RunFailure {
        for (int more = 16;
                more > 0
                        && repo.depth() != null
                        && git.lastLineOf("merge-base", start, baseTip).isEmpty();
                more *= 8) {
            git.run("fetch", "--quiet", "--deepen=" + more, "origin", start, baseTip);
        }
    }

    private void download(String command, String... arguments) throws RunFailure {
        List<String> line = new ArrayList<>(List.of(command, "--quiet"));
        if (repo.depth() != null) {
            line.add("--depth=" + repo.depth());
        }
        line.addAll(List.of(arguments));
        git.run(line);
    }
}
