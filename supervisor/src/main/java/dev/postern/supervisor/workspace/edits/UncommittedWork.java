package dev.postern.supervisor.workspace.edits;

import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.git.WorkLimits;
import dev.postern.supervisor.workspace.commits.LooseCommits;
import dev.postern.supervisor.workspace.commits.Tip;
import dev.postern.supervisor.workspace.git.Committer;
import dev.postern.supervisor.workspace.git.IsolatedGit;
import dev.postern.supervisor.workspace.git.StartState;
import dev.postern.supervisor.workspace.git.StatusEntry;
import dev.postern.supervisor.workspace.git.TreeBombs;
import dev.postern.supervisor.workspace.git.WorkTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;

/**
 * The work that the clone's refs and reflogs do not reach.
 *
 * @param edits the edits of each working tree that has some, starting with the clone's own
 */
public record UncommittedWork(
        List<UncommittedEdits> edits, List<OtherRepositories.Patch> patches, List<Tip> looseCommits) {
    public static final UncommittedWork NONE = new UncommittedWork(List.of(), List.of(), List.of());

    /**
     * @param deliver whether edits are to be delivered, and not only kept
     * @param watchedFiles the files of {@code output.watch}, which are not kept if nothing else changed
     */
    public static UncommittedWork find(StartState start, Committer committer, boolean deliver, Set<Path> watchedFiles)
            throws IOException {
        List<WorkTree> trees = start.workTree().withLinked().stream()
                .filter(tree -> Files.exists(tree.directory().resolve(Constants.DOT_GIT)))
                .toList();
        Set<Path> ownTrees = Stream.concat(
                        trees.stream().map(WorkTree::directory), start.otherClones().keySet().stream())
                .collect(toSet());
        OtherRepositories others = new OtherRepositories(start, committer, ownTrees);
        ObjectId base = committer.repository().parseCommit(start.commit()).getTree();
        TreeBombs bombs = new TreeBombs(committer.repository(), base);
        List<UncommittedEdits> edits = new ArrayList<>();
        List<OtherRepositories.Patch> patches = new ArrayList<>();
        for (WorkTree tree : trees) {
            try (IsolatedGit git = start.git(tree, committer.repository())) {
                List<StatusEntry> entries = start.status(git, committer.repository(), bombs).stream()
                        .filter(entry -> entry.change() != StatusEntry.Change.REPOSITORY
                                || !ownTrees.contains(entry.rawPath().in(tree.directory())))
                        .toList();
                patches.addAll(others.within(git, entries, committer.repository(), base, 0));
                boolean onlyWatchedFiles = !deliver
                        && entries.stream()
                                .allMatch(entry ->
                                        watchedFiles.contains(entry.rawPath().in(tree.directory())));
                UncommittedEdits.of(git, committer.repository(), onlyWatchedFiles ? List.of() : entries, deliver)
                        .ifPresent(edits::add);
            } catch (WorkLimits.Exceeded e) {
                // The clone's own edits may be meant for the pull request, which must not open without them.
                if (tree.equals(start.workTree())) {
                    throw e;
                }
                patches.add(new OtherRepositories.Patch(
                        "the uncommitted edits in " + tree.directory(), null, RunFailure.describe(e)));
            }
        }
        patches.addAll(others.besideClone());
        return new UncommittedWork(edits, patches, LooseCommits.find(start, committer));
    }

    public int files() {
        return edits.stream().mapToInt(UncommittedEdits::files).sum();
    }
}
