package dev.postern.supervisor.workspace.edits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.postern.common.RunFailure;
import dev.postern.git.TreeOverlay;
import dev.postern.git.UndeliverableTrailer;
import dev.postern.supervisor.workspace.commits.AgentCommits;
import dev.postern.supervisor.workspace.commits.Tip;
import dev.postern.supervisor.workspace.commits.TipFinder;
import dev.postern.supervisor.workspace.git.Committer;
import dev.postern.supervisor.workspace.git.IndexEntries;
import dev.postern.supervisor.workspace.git.IsolatedGit;
import dev.postern.supervisor.workspace.git.RawPath;
import dev.postern.supervisor.workspace.git.StartState;
import dev.postern.supervisor.workspace.git.StatusEntry;
import dev.postern.supervisor.workspace.git.WorkTree;
import java.io.IOException;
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
 * Finds work in submodules, in nested repositories and in the workspace's other clones. No pull request of this run can
 * hold it, so each line of it becomes a patch in a commit that is only kept.
 *
 * @param elsewhere the folders that are looked at by other means
 */
public record OtherRepositories(StartState start, Committer committer, Set<Path> excluded) {
    private static final int MAX_DEPTH = 8;

    /** @param commit null if no patch could be made, and then there is a problem */
    public record Patch(
            String name,
            @Nullable ObjectId commit,
            @Nullable String problem) {}

    /**
     * Those inside one working tree.
     *
     * @param base the tree that was checked out there, which says where each submodule began
     */
    List<Patch> within(IsolatedGit git, List<StatusEntry> entries, Repository repository, ObjectId base, int depth)
            throws IOException {
        Set<RawPath> folders = new LinkedHashSet<>(IndexEntries.read(git, (_, entry) -> entry.is(FileMode.TYPE_GITLINK))
                .keySet());
        entries.stream()
                .filter(entry -> entry.change() == StatusEntry.Change.REPOSITORY)
                .forEach(entry -> folders.add(entry.rawPath()));
        List<Patch> found = new ArrayList<>();
        for (RawPath folder : depth < MAX_DEPTH ? folders : Set.<RawPath>of()) {
            Path directory = folder.in(git.tree().directory());
            try (TreeWalk entry = base.equals(Constants.EMPTY_TREE_ID)
                    ? null
                    : TreeWalk.forPath(repository, folder.toString(), base)) {
                boolean submodule = entry != null && entry.getFileMode().equals(FileMode.GITLINK);
                if (!excluded.contains(directory)) {
                    found.addAll(at(
                            submodule ? "the submodule" : "the nested repository",
                            directory,
                            entry != null && submodule ? entry.getObjectId(0) : null,
                            depth + 1));
                }
            }
        }
        return found;
    }

    /** The recipe's other repos, and any that the agent has cloned beside them. */
    List<Patch> besideClone() throws IOException {
        List<Patch> found = new ArrayList<>();
        start.otherClones()
                .forEach((folder, commit) -> found.addAll(at("the repository", folder, commit.orElse(null), 0)));
        try (Stream<Path> folders = Files.list(start.paths().workspace())) {
            for (Path folder : folders.sorted().toList()) {
                Path config = folder.resolve(".git/config");
                if (!excluded.contains(folder)
                        && Files.isRegularFile(config)
                        && Files.getLastModifiedTime(config).compareTo(start.time()) >= 0) {
                    found.addAll(at("the repository", folder, null, 0));
                }
            }
        }
        return found;
    }

    /** @param checkedOut the commit that init left there; null if the agent made the repository */
    private List<Patch> at(String kind, Path directory, @Nullable ObjectId checkedOut, int depth) {
        Path shown = directory.startsWith(start.workTree().directory())
                ? start.workTree().directory().relativize(directory)
                : directory;
        String name = "changes in " + kind + " " + shown;
        try {
            Optional<WorkTree> tree = WorkTree.at(directory);
            if (tree.isEmpty()) {
                return isEmpty(directory)
                        ? List.of()
                        : List.of(new Patch(name, null, "git does not see its files, since it is not checked out"));
            }
            try (Repository repository = tree.get().open();
                    IsolatedGit git = start.git(tree.get(), repository)) {
                Map<String, ObjectId> refs = StartState.forgeRefs(repository);
                List<Tip> tips = new TipFinder(repository, new Committer(repository, committer.identity()), refs)
                        .find(tree.get().withLinked());
                AgentCommits survey = new AgentCommits(
                        repository,
                        tips,
                        Stream.concat(Stream.ofNullable(checkedOut), refs.values().stream())
                                .toList());
                Optional<ObjectId> head = tree.get().head(repository);
                // Going to another of the server's commits is no work.
                Optional<ObjectId> origin = head.filter(commit -> !survey.contains(commit))
                        .or(() -> Optional.ofNullable(checkedOut))
                        .or(() -> survey.boundary().stream().findFirst());
                ObjectId base = origin.isPresent()
                        ? repository.parseCommit(origin.get()).getTree()
                        : Constants.EMPTY_TREE_ID;

                List<StatusEntry> entries = start.status(git);
                List<Patch> found = new ArrayList<>();
                if (!entries.isEmpty() || !head.equals(origin)) {
                    createPatch(name, shown, git, WorkTreeSnapshot.take(git, entries, false), base)
                            .ifPresent(found::add);
                }
                for (Tip tip : head.isPresent() ? survey.missingFrom(head.get(), head.get()) : List.<Tip>of()) {
                    createPatch(
                                    name + ": " + tip.name(),
                                    shown,
                                    git,
                                    new WorkTreeSnapshot(
                                            repository.parseCommit(tip.id()).getTree(), List.of()),
                                    base)
                            .ifPresent(found::add);
                }
                found.addAll(within(git, entries, repository, base, depth));
                return found;
            }
        } catch (IOException e) {
            return List.of(new Patch(name, null, RunFailure.describe(e)));
        }
    }

    private Optional<Patch> createPatch(
            String name, Path folder, IsolatedGit git, WorkTreeSnapshot snapshot, ObjectId base) throws IOException {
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
            return Optional.ofNullable(problem).map(why -> new Patch(name, null, why));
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
            String message = UndeliverableTrailer.mark(
                    "Keep the agent's changes in another repository",
                    "changes.patch is for the repository in " + folder);
            return Optional.of(
                    new Patch(name, committer.commit(tree, List.of(start.commit()), null, message), problem));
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
