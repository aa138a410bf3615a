package dev.postern.supervisor.workspace.git;

import dev.postern.git.WorkLimits;
import java.io.IOException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.treewalk.AbstractTreeIterator;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;
import org.eclipse.jgit.treewalk.EmptyTreeIterator;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/**
 * A few nested trees can name billions of paths. Git holds each path of a comparison in memory, so it would run out of memory.
 *
 * @param trusted a tree that init checked out, or the empty tree. Its paths do not count.
 */
public record TreeBombs(Repository repository, ObjectId trusted) {
    /** This is enough for several times the paths that a delivery may change, since HEAD may be on a distant commit of the forge. */
    private static final long MAX_BYTES = 128L << 20;

    /** Roughly what git needs for a path besides its text. */
    private static final int BYTES_PER_PATH = 256;

    /** Call this before git reads a tree of the agent's. It opens only the folders that differ from the trusted tree. */
    public void check(ObjectId tree) throws IOException {
        try (TreeWalk walk = new TreeWalk(repository)) {
            walk.addTree(iteratorOf(trusted, walk));
            walk.addTree(iteratorOf(tree, walk));
            walk.setFilter(TreeFilter.ANY_DIFF);
            long bytes = 0;
            while (walk.next()) {
                if (walk.getRawMode(1) == FileMode.TYPE_MISSING) {
                    continue;
                }
                bytes += BYTES_PER_PATH + walk.getPathLength();
                WorkLimits.checkBytes(bytes, MAX_BYTES, "the size of the list of changed paths");
                if (walk.isSubtree()) {
                    walk.enterSubtree();
                }
            }
        }
    }

    /** A repository need not have the empty tree. */
    private static AbstractTreeIterator iteratorOf(ObjectId tree, TreeWalk walk) throws IOException {
        return tree.equals(Constants.EMPTY_TREE_ID)
                ? new EmptyTreeIterator()
                : new CanonicalTreeParser(null, walk.getObjectReader(), tree);
    }
}
