package dev.postern.supervisor.workspace.edits;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.postern.common.RunFailure;
import dev.postern.git.TreeOverlay;
import dev.postern.git.UndeliverableTrailer;
import dev.postern.git.WorkLimits;
import dev.postern.supervisor.workspace.commits.AgentCommits;
import dev.postern.supervisor.workspace.commits.Tip;
import dev.postern.supervisor.workspace.commits.TipFinder;
import dev.postern.supervisor.workspace.git.Committer;
import dev.postern.supervisor.workspace.git.IndexEntries;
import dev.postern.supervisor.workspace.git.IsolatedGit;
import dev.postern.supervisor.workspace.git.RawPath;
import dev.postern.supervisor.workspace.git.StartState;
import dev.postern.supervisor.workspace.git.StatusEntry;
import dev.postern.supervisor.workspace.git.TreeBombs;
import dev.postern.supervisor.workspace.git.WorkTree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.TreeFormatter;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/**
 * Finds work in submodules, in nested repositories and in the workspace's other clones. This run's pull request cannot
 * contain it, so each line of that work becomes a patch file in a commit that is only kept.
 *
 * @param excluded the folders that the caller searches itself
 */
public record OtherRepositories(StartState start, Committer committer, Set<Path> excluded) {
    private static final int MAX_DEPTH = 8;

    /** @param commit null if no patch could be made, in which case {@code problem} says why */
    public record Patch(
            String name,
            @Nullable ObjectId commit,
            @Nullable String problem) {}

    /** @param folder as messages show it: relative to the clone if it is inside */
    private record Location(String kind, Path folder) {
        String name() {
            return "changes in " + kind + " " + folder;
        }
    }

    /**
     * Searches the submodules and the nested repositories of one working tree.
     *
     * @param base the tree that was checked out there, which says where each submodule began
     */
    List<Patch> within(IsolatedGit git, List<StatusEntry> entries, Repository repository, ObjectId base, int depth)
            throws IOException {
        if (depth >= MAX_DEPTH) {
            return List.of();
        }
        Set<RawPath> folders = new LinkedHashSet<>(IndexEntries.read(git, (_, entry) -> entry.is(FileMode.TYPE_GITLINK))
                .keySet());
        entries.stream()
                .filter(entry -> entry.change() == StatusEntry.Change.REPOSITORY)
                .forEach(entry -> folders.add(entry.rawPath()));
        List<Patch> found = new ArrayList<>();
        for (RawPath folder : folders) {
            Path directory = folder.in(git.tree().directory());
            if (!excluded.contains(directory)) {
                ObjectId checkedOut = submoduleCommit(repository, base, folder);
                String kind = checkedOut == null ? "the nested repository" : "the submodule";
                found.addAll(patchesAt(kind, directory, checkedOut, depth + 1));
            }
        }
        return found;
    }

    /** Returns null unless the tree has a submodule in that folder. */
    private static @Nullable ObjectId submoduleCommit(Repository repository, ObjectId tree, RawPath folder)
            throws IOException {
        if (tree.equals(Constants.EMPTY_TREE_ID)) {
            return null;
        }
        try (TreeWalk entry = TreeWalk.forPath(repository, folder.toString(), tree)) {
            return entry != null && entry.getFileMode().equals(FileMode.GITLINK) ? entry.getObjectId(0) : null;
        }
    }

    /** Searches the recipe's other repos, and any that the agent cloned into the workspace. */
    List<Patch> besideClone() throws IOException {
        List<Patch> found = new ArrayList<>();
        start.otherClones()
                .forEach((folder, commit) -> found.addAll(patchesAt("the repository", folder, commit.orElse(null), 0)));
        try (Stream<Path> folders = Files.list(start.paths().workspace())) {
            for (Path folder : folders.sorted().toList()) {
                Path config = folder.resolve(".git/config");
                if (!excluded.contains(folder)
                        && Files.isRegularFile(config)
                        && Files.getLastModifiedTime(config).compareTo(start.time()) >= 0) {
                    found.addAll(patchesAt("the repository", folder, null, 0));
                }
            }
        }
        return found;
    }

    /** @param checkedOut the commit that init left there; null if the agent created the repository */
    private List<Patch> patchesAt(String kind, Path directory, @Nullable ObjectId checkedOut, int depth) {
        Path clone = start.workTree().directory();
        Location location = new Location(kind, directory.startsWith(clone) ? clone.relativize(directory) : directory);
        try {
            Optional<WorkTree> tree = WorkTree.at(directory);
            if (tree.isEmpty()) {
                return isEmpty(directory)
                        ? List.of()
                        : List.of(new Patch(
                                location.name(),
                                null,
                                "git cannot see these files, because the submodule is not checked out"));
            }
            try (Repository repository = tree.get().open();
                    IsolatedGit git = start.git(tree.get(), repository)) {
                return patchesIn(location, git, repository, checkedOut, depth);
            }
        } catch (IOException e) {
            return List.of(new Patch(location.name(), null, RunFailure.describe(e)));
        }
    }

    /** Creates a patch of the working tree, one of each other line of work, and those of any repositories inside. */
    private List<Patch> patchesIn(
            Location location, IsolatedGit git, Repository repository, @Nullable ObjectId checkedOut, int depth)
            throws IOException {
        AgentCommits agentCommits = findCommits(git.tree(), repository, checkedOut);
        Optional<ObjectId> head = git.tree().head(repository);
        // Checking out another of the server's commits is not a change.
        Optional<ObjectId> origin = head.filter(commit -> !agentCommits.contains(commit))
                .or(() -> Optional.ofNullable(checkedOut))
                .or(() -> agentCommits.boundary().stream().findFirst());
        ObjectId base = treeOf(repository, origin.orElse(null));
        TreeBombs bombs = new TreeBombs(repository, treeOf(repository, checkedOut));
        bombs.check(base);
        List<StatusEntry> entries = start.status(git, repository, bombs);
        List<Patch> patches = new ArrayList<>();
        if (!entries.isEmpty() || !head.equals(origin)) {
            createPatch(
                            location.name(),
                            location.folder(),
                            git,
                            WorkTreeSnapshot.take(git, entries, false),
                            base,
                            bombs)
                    .ifPresent(patches::add);
        }
        for (Tip tip : head.isPresent() ? agentCommits.missingFrom(head.get(), head.get()) : List.<Tip>of()) {
            WorkTreeSnapshot snapshot =
                    new WorkTreeSnapshot(repository.parseCommit(tip.id()).getTree(), List.of());

            createPatch(location.name() + ": " + tip.name(), location.folder(), git, snapshot, base, bombs)
                    .ifPresent(patches::add);
        }
        patches.addAll(within(git, entries, repository, base, depth));
        return patches;
    }

    private static ObjectId treeOf(Repository repository, @Nullable ObjectId commit) throws IOException {
        return commit == null
                ? Constants.EMPTY_TREE_ID
                : repository.parseCommit(commit).getTree();
    }

    private AgentCommits findCommits(WorkTree tree, Repository repository, @Nullable ObjectId checkedOut)
            throws IOException {
        Map<String, ObjectId> refs = StartState.forgeRefs(repository);
        List<Tip> tips = new TipFinder(repository, new Committer(repository, committer.identity()), refs)
                .find(tree.withLinked());
        return new AgentCommits(
                repository,
                tips,
                Stream.concat(Stream.ofNullable(checkedOut), refs.values().stream())
                        .toList());
    }

    private Optional<Patch> createPatch(
            String name, Path folder, IsolatedGit git, WorkTreeSnapshot snapshot, ObjectId base, TreeBombs bombs)
            throws IOException {
        String problem = snapshot.problems().isEmpty() ? null : String.join("; ", snapshot.problems());
        try {
            bombs.check(snapshot.tree());
            Path patch = git.writePatch(base, snapshot.tree());
            return Files.size(patch) == 0
                    ? Optional.ofNullable(problem).map(why -> new Patch(name, null, why))
                    : Optional.of(new Patch(name, commitPatch(patch, folder), problem));
        } catch (WorkLimits.Exceeded e) {
            return Optional.of(new Patch(name, null, RunFailure.describe(e)));
        }
    }

    /** Adds the patch as a file to the start commit of the clone that is delivered. */
    private ObjectId commitPatch(Path patch, Path folder) throws IOException {
        Repository repository = committer.repository();
        try (ObjectInserter inserter = repository.newObjectInserter();
                ObjectReader reader = inserter.newReader();
                InputStream content = Files.newInputStream(patch)) {
            TreeFormatter file = new TreeFormatter();
            file.append(
                    "changes.patch",
                    FileMode.REGULAR_FILE,
                    inserter.insert(Constants.OBJ_BLOB, Files.size(patch), content));
            ObjectId tree = new TreeOverlay(reader, inserter, TreeOverlay.FileFilter.UNCHANGED)
                    .apply(
                            Constants.EMPTY_TREE_ID,
                            inserter.insert(file),
                            repository.parseCommit(start.commit()).getTree());
            inserter.flush();
            String message = UndeliverableTrailer.mark(
                    "Keep the agent's changes in another repository",
                    "changes.patch is for the repository in " + folder);
            return committer.commit(tree, List.of(start.commit()), null, message);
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
