package dev.postern.git;

import dev.postern.protocol.plan.Author;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * Copies commits with changed files, messages or identities. The same input always gives the same commits, and a commit
 * that no change affects keeps its id.
 */
public final class CommitRewriter {
    private final Repository repository;
    private final Map<ObjectId, ObjectId> copies = new HashMap<>();
    private TreeOverlay.FileFilter files = TreeOverlay.FileFilter.UNCHANGED;
    private UnaryOperator<String> messages = UnaryOperator.identity();
    private UnaryOperator<PersonIdent> identities = UnaryOperator.identity();

    private Signer signer = _ -> {};

    public interface Signer {
        void sign(CommitBuilder commit) throws IOException;
    }

    public CommitRewriter(Repository repository) {
        this.repository = repository;
    }

    public CommitRewriter changingFiles(TreeOverlay.FileFilter filter) {
        files = filter;
        return this;
    }

    public CommitRewriter changingMessages(UnaryOperator<String> change) {
        messages = change;
        return this;
    }

    /** Changes the names and email addresses of authors and committers. */
    public CommitRewriter changingIdentities(UnaryOperator<String> change) {
        identities = person -> renamed(person, change.apply(person.getName()), change.apply(person.getEmailAddress()));
        return this;
    }

    /** Makes this person the author and the committer of each copy. The times stay as they are. */
    public CommitRewriter settingIdentity(Author author) {
        identities = person -> renamed(person, author.name(), author.email());
        return this;
    }

    public CommitRewriter signingWith(Signer key) {
        signer = key;
        return this;
    }

    /** Rebases the children of {@code parent} onto {@code by}. */
    public CommitRewriter replacing(ObjectId parent, ObjectId by) {
        copies.put(parent, by);
        return this;
    }

    /**
     * @param commits parents before their children
     * @param affected those that need a copy even if their parents stay as they are
     * @return a function that maps a commit to its copy, or to itself if it was not copied
     */
    public UnaryOperator<ObjectId> rewrite(List<RevCommit> commits, Set<? extends ObjectId> affected)
            throws IOException {
        try (ObjectInserter inserter = repository.newObjectInserter();
                ObjectReader reader = inserter.newReader();
                RevWalk walk = new RevWalk(reader)) {
            for (RevCommit commit : commits) {
                if (affected.contains(commit) || Stream.of(commit.getParents()).anyMatch(copies::containsKey)) {
                    RevCommit original = walk.parseCommit(commit.copy());
                    walk.parseBody(original);
                    copies.put(commit, copy(original, walk, inserter));
                    original.disposeBody();
                }
            }
            inserter.flush();
        }
        return commit -> copies.getOrDefault(commit, commit);
    }

    /**
     * A copy drops the original signature, which would no longer be valid. A commit whose changes are all left out is dropped.
     */
    private ObjectId copy(RevCommit commit, RevWalk walk, ObjectInserter inserter) throws IOException {
        List<ObjectId> parents = Stream.of(commit.getParents())
                .map(parent -> copies.getOrDefault(parent, parent))
                .distinct()
                .toList();
        ObjectId before = parents.isEmpty()
                ? Constants.EMPTY_TREE_ID
                : walk.parseCommit(commit.getParent(0)).getTree();
        ObjectId onto = parents.isEmpty()
                ? Constants.EMPTY_TREE_ID
                : walk.parseCommit(parents.getFirst()).getTree();
        ObjectId tree = before.equals(onto) && files.equals(TreeOverlay.FileFilter.UNCHANGED)
                ? commit.getTree()
                : new TreeOverlay(walk.getObjectReader(), inserter, files).apply(before, commit.getTree(), onto);
        if (parents.size() == 1 && tree.equals(onto) && !commit.getTree().equals(before)) {
            return parents.getFirst();
        }
        CommitBuilder copy = new CommitBuilder();
        copy.setTreeId(tree);
        copy.setParentIds(parents);
        copy.setAuthor(identities.apply(commit.getAuthorIdent()));
        copy.setCommitter(identities.apply(commit.getCommitterIdent()));
        copy.setMessage(messages.apply(commit.getFullMessage()));
        signer.sign(copy);
        return inserter.insert(copy);
    }

    private static PersonIdent renamed(PersonIdent person, String name, String email) {
        return new PersonIdent(name, email, person.getWhenAsInstant(), person.getZoneId());
    }
}
