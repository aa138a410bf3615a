package dev.postern.supervisor;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.postern.git.Limits;
import dev.postern.protocol.Author;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.jgit.api.AddCommand;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.Status;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.dircache.DirCacheEditor;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevTree;
import org.eclipse.jgit.submodule.SubmoduleWalk;

/** The paths that the agent changed in the working tree and did not commit. */
record Edits(Set<String> paths) {
    /** More than this, such as a build's output, could not be compressed to what is kept. */
    private static final long WORTH_KEEPING_BYTES = 64L << 20;

    private static final int WORTH_KEEPING_FILES = 10_000;

    /** @param checkedOut when init had written the files */
    static Edits find(Repository repository, FileTime checkedOut) throws IOException, GitAPIException {
        // Looking into a nested repository would mean obeying its configuration.
        Status status = Git.wrap(repository)
                .status()
                .setIgnoreSubmodules(SubmoduleWalk.IgnoreSubmoduleMode.ALL)
                .call();
        Set<String> paths = new TreeSet<>(status.getUncommittedChanges());
        paths.addAll(status.getUntracked());
        // JGit does not know all of git's conversions, so it can call a file modified that nobody has touched.
        for (String path : status.getModified()) {
            FileTime changed = (FileTime)
                    Files.getAttribute(repository.getWorkTree().toPath().resolve(path), "unix:ctime", NOFOLLOW_LINKS);
            if (changed.compareTo(checkedOut) < 0) {
                paths.remove(path);
            }
        }
        return new Edits(paths);
    }

    void checkSize(Path workTree, boolean toDeliver) throws IOException {
        Limits.check(paths.size(), toDeliver ? Limits.CHANGED_PATHS : WORTH_KEEPING_FILES, "the number of files");
        Limits.checkBytes(
                paths.stream()
                        .mapToLong(path -> workTree.resolve(path).toFile().length())
                        .sum(),
                toDeliver ? Limits.CONTENT_BYTES : WORTH_KEEPING_BYTES,
                "their size");
    }

    /** Returns {@code parent} if they change nothing in it. The commit is built by hand, because JGit's command runs hooks. */
    ObjectId commit(Repository repository, ObjectId parent, Author author, String subject)
            throws IOException, GitAPIException {
        if (paths.isEmpty()) {
            return parent;
        }
        RevTree before = repository.parseCommit(parent).getTree();
        try (ObjectInserter inserter = repository.newObjectInserter()) {
            ObjectId tree = appliedTo(repository, before).writeTree(inserter);
            if (tree.equals(before)) {
                return parent;
            }
            PersonIdent identity = new PersonIdent(author.name(), author.email());
            CommitBuilder commit = new CommitBuilder();
            commit.setTreeId(tree);
            commit.setParentId(parent);
            commit.setAuthor(identity);
            commit.setCommitter(identity);
            commit.setMessage(subject + "\n");
            ObjectId id = inserter.insert(commit);
            inserter.flush();
            return id;
        }
    }

    /** Only these paths are taken from the index, which may stand at another commit and may have lost its submodules. */
    private DirCache appliedTo(Repository repository, RevTree tree) throws IOException, GitAPIException {
        AddCommand add = Git.wrap(repository).add();
        paths.forEach(add::addFilepattern);
        DirCache staged = add.call();
        try (ObjectReader reader = repository.newObjectReader()) {
            DirCache result = DirCache.read(reader, tree);
            DirCacheEditor deletions = result.editor();
            paths.forEach(path -> deletions.add(new DirCacheEditor.DeletePath(path)));
            deletions.finish();
            DirCacheBuilder builder = result.builder();
            builder.keep(0, result.getEntryCount());
            paths.stream().map(staged::getEntry).filter(Objects::nonNull).forEach(builder::add);
            builder.finish();
            return result;
        }
    }
}
