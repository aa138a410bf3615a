package dev.postern.supervisor.workspace.edits;

import dev.postern.common.text.Text;
import dev.postern.git.TreeOverlay;
import dev.postern.git.UndeliverableTrailer;
import dev.postern.git.WorkLimits;
import dev.postern.supervisor.workspace.git.Committer;
import dev.postern.supervisor.workspace.git.IsolatedGit;
import dev.postern.supervisor.workspace.git.StatusEntry;
import dev.postern.supervisor.workspace.git.WorkTree;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * The changes that the agent left uncommitted in one working tree.
 *
 * @param parents HEAD, if it names a commit, followed by the other parents of a merge in progress
 * @param author the author of a cherry-pick in progress; null otherwise
 * @param conflicts the paths that have an unresolved conflict
 */
public record UncommittedEdits(
        WorkTree workTree,
        WorkTreeSnapshot snapshot,
        List<ObjectId> parents,
        @Nullable PersonIdent author,
        int files,
        List<String> conflicts) {
    /** Empty if git would make no commit. */
    static Optional<UncommittedEdits> of(
            IsolatedGit git, Repository repository, List<StatusEntry> entries, boolean complete) throws IOException {
        WorkTree workTree = git.tree();
        List<ObjectId> parents = Stream.concat(workTree.head(repository).stream(), workTree.mergeHeads().stream())
                .toList();
        if (entries.isEmpty() && parents.size() < 2) {
            return Optional.empty();
        }
        WorkTreeSnapshot snapshot = WorkTreeSnapshot.take(git, entries, complete);
        try (RevWalk walk = new RevWalk(repository)) {
            List<String> conflicts = new UnresolvedConflicts(git, walk.getObjectReader()).find(entries);
            boolean unchanged = parents.size() == 1
                    && walk.parseCommit(parents.getFirst()).getTree().equals(snapshot.tree());
            if (unchanged && conflicts.isEmpty() && snapshot.problems().isEmpty()) {
                return Optional.empty();
            }
            Optional<ObjectId> picked = workTree.cherryPickHead();
            PersonIdent author =
                    picked.isPresent() ? walk.parseCommit(picked.get()).getAuthorIdent() : null;
            int files =
                    (int) entries.stream().map(StatusEntry::rawPath).distinct().count();
            return Optional.of(new UncommittedEdits(workTree, snapshot, parents, author, files, conflicts));
        }
    }

    public String name() {
        return "the uncommitted edits"
                + (workTree.gitFolder().equals(workTree.commonFolder()) ? "" : " in " + workTree.directory())
                + (conflicts.isEmpty() ? "" : ", with " + describeConflicts());
    }

    public String describeConflicts() {
        return "unresolved conflicts in " + Text.shortList(conflicts);
    }

    public boolean isOn(ObjectId commit) {
        return !parents.isEmpty() && parents.getFirst().equals(commit);
    }

    /**
     * Returns the same edits on another commit. Empty if that commit changed the same files, if the edits are part
     * of a merge or a rebase, or if they are too many.
     */
    public Optional<UncommittedEdits> movedTo(ObjectId commit, Repository repository) throws IOException {
        if (isOn(commit)) {
            return Optional.of(this);
        }
        if (parents.size() != 1 || workTree.isRebasing()) {
            return Optional.empty();
        }
        try (ObjectInserter inserter = repository.newObjectInserter();
                RevWalk walk = new RevWalk(repository)) {
            TreeOverlay overlay = new TreeOverlay(walk.getObjectReader(), inserter, TreeOverlay.FileFilter.UNCHANGED);
            ObjectId tree = overlay.apply(
                    walk.parseCommit(parents.getFirst()).getTree(),
                    snapshot.tree(),
                    walk.parseCommit(commit).getTree());
            inserter.flush();
            return overlay.overwrote()
                    ? Optional.empty()
                    : Optional.of(new UncommittedEdits(
                            workTree,
                            new WorkTreeSnapshot(tree, snapshot.problems()),
                            List.of(commit),
                            author,
                            files,
                            conflicts));
        } catch (WorkLimits.Exceeded _) {
            return Optional.empty();
        }
    }

    public ObjectId commit(Committer committer, String subject) throws IOException {
        String message = conflicts.isEmpty() ? subject : UndeliverableTrailer.mark(subject, describeConflicts());
        return committer.commit(snapshot.tree(), parents, author, message);
    }
}
