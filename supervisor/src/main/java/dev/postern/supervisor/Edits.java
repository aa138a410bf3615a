package dev.postern.supervisor;

import dev.postern.protocol.Author;
import java.io.IOException;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.Status;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.api.errors.JGitInternalException;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;

/** What the agent changed in the working tree and did not commit. */
final class Edits {
    private Edits() {}

    /** 0 if the index is in a form that JGit cannot read, since that must not cost the agent its commits. */
    static int count(Repository repository) throws GitAPIException {
        try {
            // Looking into a nested repository would mean obeying its configuration.
            Status status = Git.wrap(repository)
                    .status()
                    .setIgnoreSubmodules(org.eclipse.jgit.submodule.SubmoduleWalk.IgnoreSubmoduleMode.ALL)
                    .call();
            return (int) Stream.concat(status.getUncommittedChanges().stream(), status.getUntracked().stream())
                    .distinct()
                    .count();
        } catch (JGitInternalException _) {
            return 0;
        }
    }

    /** Returns {@code parent} if there are none. The commit is built by hand, because JGit's command runs hooks. */
    static ObjectId commit(Repository repository, RevCommit parent, Author author) throws IOException, GitAPIException {
        DirCache index = Git.wrap(repository)
                .add()
                .addFilepattern(".")
                .setRenormalize(false)
                .call();
        try (ObjectInserter inserter = repository.newObjectInserter()) {
            ObjectId tree = index.writeTree(inserter);
            if (tree.equals(parent.getTree())) {
                return parent;
            }
            PersonIdent identity = new PersonIdent(author.name(), author.email());
            CommitBuilder commit = new CommitBuilder();
            commit.setTreeId(tree);
            commit.setParentId(parent);
            commit.setAuthor(identity);
            commit.setCommitter(identity);
            commit.setMessage("Apply the agent's edits\n");
            ObjectId id = inserter.insert(commit);
            inserter.flush();
            return id;
        }
    }
}
