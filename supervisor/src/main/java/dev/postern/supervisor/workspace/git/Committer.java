package dev.postern.supervisor.workspace.git;

import static java.util.Objects.requireNonNullElse;

import dev.postern.git.TreeOverlay;
import dev.postern.git.WorkLimits;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/**
 * Writes the supervisor's own commits, without moving any branch.
 *
 * @param written the commits that it has written
 * @param identity has one timestamp for all commits, so that the same work always gives the same commit
 */
public record Committer(Repository repository, PersonIdent identity, Set<ObjectId> written) {
    public Committer(Repository repository, PersonIdent identity) {
        this(repository, identity, ConcurrentHashMap.newKeySet());
    }

    public ObjectId commit(ObjectId tree, List<ObjectId> parents, @Nullable PersonIdent author, String message)
            throws IOException {
        CommitBuilder commit = new CommitBuilder();
        commit.setTreeId(tree);
        commit.setParentIds(parents);
        commit.setAuthor(requireNonNullElse(author, identity));
        commit.setCommitter(identity);
        commit.setMessage(message + "\n");
        try (ObjectInserter inserter = repository.newObjectInserter()) {
            ObjectId id = inserter.insert(commit);
            written.add(id);
            inserter.flush();
            return id;
        }
    }

    /**
     * A stash is a merge of its base, its index and its untracked files. This returns one ordinary commit with the same
     * changes.
     */
    public ObjectId fromStash(ObjectId id) throws IOException {
        RevCommit stash = repository.parseCommit(id);
        if (stash.getParentCount() < 2) {
            return id;
        }
        ObjectId tree = stash.getTree();
        if (stash.getParentCount() > 2) {
            ObjectId untracked = repository.parseCommit(stash.getParent(2)).getTree();
            try (ObjectInserter inserter = repository.newObjectInserter();
                    ObjectReader reader = repository.newObjectReader()) {
                tree = new TreeOverlay(reader, inserter, TreeOverlay.FileFilter.UNCHANGED)
                        .apply(Constants.EMPTY_TREE_ID, untracked, tree);
                inserter.flush();
            } catch (WorkLimits.Exceeded _) {
                // These files alone are too many to keep, so the stash is listed with that limit.
                tree = untracked;
            }
        }
        return commit(
                tree, List.of(stash.getParent(0)), null, "Add what the agent stashed\n\n" + stash.getShortMessage());
    }
}
