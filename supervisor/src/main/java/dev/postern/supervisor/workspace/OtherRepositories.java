package dev.postern.supervisor.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.postern.git.TreeDiff;
import dev.postern.git.TreeOverlay;
import dev.postern.git.Undeliverable;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.TreeFormatter;
import org.jspecify.annotations.Nullable;

/**
 * Finds work in submodules, in nested repositories and in the recipe's other clones. No pull request of this run can hold
 * it, so each becomes a patch in a commit that is only kept.
 */
record OtherRepositories(StartState start, Committer committer) {
    private static final int MAX_DEPTH = 8;

    /** @param commit null if no patch could be made, and then there is a problem */
    record Found(
            String name,
            @Nullable ObjectId commit,
            @Nullable String problem) {}

    /** Those inside one working tree. */
    List<Found> within(IsolatedGit git, List<StatusEntry> entries, int depth) throws IOException {
        Path directory = git.tree().directory();
        List<Found> found = new ArrayList<>();
        if (depth > MAX_DEPTH) {
            return found;
        }
        if (Files.exists(directory.resolve(Constants.DOT_GIT_MODULES))) {
            for (Map.Entry<RawPath, TreeDiff.Entry> submodule : IndexEntries.read(
                            git, (_, entry) -> entry.is(FileMode.TYPE_GITLINK))
                    .entrySet()) {
                found.addAll(at(
                        "the submodule",
                        submodule.getKey().in(directory),
                        submodule.getValue().id(),
                        depth + 1));
            }
        }
        for (StatusEntry entry : entries) {
            if (entry.change() == StatusEntry.Change.REPOSITORY) {
                found.addAll(
                        at("the nested repository", entry.rawPath().in(directory), Constants.EMPTY_TREE_ID, depth + 1));
            }
        }
        return found;
    }

    /** @param base the commit or the tree that the patch applies to */
    List<Found> at(String kind, Path directory, ObjectId base, int depth) {
        Path shown = directory.startsWith(start.workTree().directory())
                ? start.workTree().directory().relativize(directory)
                : directory;
        String name = "changes in " + kind + " " + shown;
        try {
            Optional<WorkTree> tree = WorkTree.at(directory);
            if (tree.isEmpty()) {
                return isEmpty(directory)
                        ? List.of()
                        : List.of(new Found(name, null, "git does not see its files, since it is not checked out"));
            }
            try (Repository repository = tree.get().open();
                    IsolatedGit git = start.git(tree.get(), repository)) {
                List<StatusEntry> entries = start.status(git);
                List<Found> found = new ArrayList<>();
                if (!entries.isEmpty() || !tree.get().head(repository).equals(Optional.of(base))) {
                    patch(name, shown, git, Snapshot.take(git, entries, false), base)
                            .ifPresent(found::add);
                }
                found.addAll(within(git, entries, depth));
                return found;
            }
        } catch (IOException e) {
            return List.of(new Found(name, null, RunFailure.describe(e)));
        }
    }

    private Optional<Found> patch(String name, Path folder, IsolatedGit git, Snapshot snapshot, ObjectId base)
            throws IOException {
        String problem = snapshot.problems().isEmpty() ? null : String.join("; ", snapshot.problems());
        // Not in git's binary format, in which the courier could not find a credential.
        byte[] patch = git.run(
                        List.of(),
                        "diff-tree",
                        "--patch",
                        "--text",
                        base.name(),
                        snapshot.tree().name())
                .getBytes(ISO_8859_1);
        if (patch.length == 0) {
            return Optional.ofNullable(problem).map(why -> new Found(name, null, why));
        }
        Repository repository = committer.repository();
        try (ObjectInserter inserter = repository.newObjectInserter();
                ObjectReader reader = inserter.newReader()) {
            TreeFormatter file = new TreeFormatter();
            file.append("changes.patch", FileMode.REGULAR_FILE, inserter.insert(Constants.OBJ_BLOB, patch));
            ObjectId tree = new TreeOverlay(reader, inserter, TreeOverlay.FileFilter.UNCHANGED)
                    .apply(
                            Constants.EMPTY_TREE_ID,
                            inserter.insert(file),
                            repository.parseCommit(start.commit()).getTree());
            inserter.flush();
            String message = Undeliverable.mark(
                    "Keep the agent's changes in another repository",
                    "changes.patch is for the repository in " + folder);
            return Optional.of(
                    new Found(name, committer.commit(tree, List.of(start.commit()), null, message), problem));
        }
    }

    private static boolean isEmpty(Path directory) throws IOException {
        if (!Files.isDirectory(directory, NOFOLLOW_LINKS)) {
            return true;
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.findAny().isEmpty();
        }
    }
}
