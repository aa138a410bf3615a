package dev.postern.supervisor.workspace.edits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.postern.supervisor.workspace.git.RawPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/** Deletes the files that a commit added with some content, and that are now empty in the working tree. */
public final class EmptiedFiles {
    private EmptiedFiles() {}

    public static void delete(Repository repository, ObjectId id, Path directory) throws IOException {
        RevCommit commit = repository.parseCommit(id);
        try (TreeWalk walk = new TreeWalk(repository)) {
            walk.reset(repository.parseCommit(commit.getParent(0).copy()).getTree(), commit.getTree());
            walk.setRecursive(true);
            walk.setFilter(TreeFilter.ANY_DIFF);
            while (walk.next()) {
                Path file = new RawPath(new String(walk.getRawPath(), ISO_8859_1)).in(directory);
                boolean wasAdded = walk.getRawMode(0) == FileMode.TYPE_MISSING
                        && walk.getObjectReader().getObjectSize(walk.getObjectId(1), Constants.OBJ_BLOB) > 0;
                if (wasAdded && isEmpty(file)) {
                    Files.delete(file);
                }
            }
        }
    }

    public static boolean isEmpty(Path file) {
        return Files.isRegularFile(file, NOFOLLOW_LINKS) && file.toFile().length() == 0;
    }
}
