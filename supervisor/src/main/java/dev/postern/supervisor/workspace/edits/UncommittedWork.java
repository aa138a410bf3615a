package dev.postern.supervisor.workspace.edits;

import static java.util.stream.Collectors.toSet;

import dev.postern.supervisor.workspace.commits.LooseCommits;
import dev.postern.supervisor.workspace.commits.Tip;
import dev.postern.supervisor.workspace.git.Committer;
import dev.postern.supervisor.workspace.git.IsolatedGit;
import dev.postern.supervisor.workspace.git.StartState;
import dev.postern.supervisor.workspace.git.StatusEntry;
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
 * All that the clone's refs and reflogs do not lead to.
 *
 * @param edits those of each working tree that has some, the clone's own first
 */
public record UncommittedWork(
        List<UncommittedEdits> edits, List<OtherRepositories.Patch> patches, List<Tip> looseCommits) {
    public static final UncommittedWork NONE = new UncommittedWork(List.of(), List.of(), List.of());

    /**
     * @param deliver whether edits are to be delivered, and not only kept
     * @param results the files of {@code output.watch}, which alone are no work to keep
     */
    public static UncommittedWork find(StartState start, Committer committer, boolean deliver, Set<Path> results)
            throws IOException {

        List<WorkTree> trees = start.workTree().withLinked().stream()
                .filter(tree -> Files.exists(tree.directory().resolve(Constants.DOT_GIT)))
                .toList();
        Set<Path> ownTrees = Stream.concat(
                        trees.stream().map(WorkTree::directory), start.otherClones().keySet().stream())
                .collect(toSet());
        OtherRepositories others = new OtherRepositories(start, committer, ownTrees);
        ObjectId base = committer.repository().parseCommit(start.commit()).getTree();
        List<UncommittedEdits> edits = new ArrayList<>();
        List<OtherRepositories.Patch> elsewhere = new ArrayList<>();
        for (WorkTree tree : trees) {
            try (IsolatedGit git = start.git(tree, committer.repository())) {
                List<StatusEntry> entries = start.status(git).stream()
                        .filter(entry -> entry.change() != StatusEntry.Change.REPOSITORY
                                || !ownTrees.contains(entry.rawPath().in(tree.directory())))
                        .toList();
                elsewhere.addAll(others.within(git, entries, committer.repository(), base, 0));
                boolean onlyResults = !deliver
                        && entries.stream()
                                .allMatch(entry ->
                                        results.contains(entry.rawPath().in(tree.directory())));
                UncommittedEdits.of(git, committer.repository(), onlyResults ? List.of() : entries, deliver)
                        .ifPresent(edits::add);
            }
        }
        elsewhere.addAll(others.besideClone());
        return new UncommittedWork(edits, elsewhere, LooseCommits.find(start, committer));
    }

    public int files() {
        return edits.stream().mapToInt(UncommittedEdits::files).sum();
    }
}
