package dev.postern.supervisor.workspace.git;

import dev.postern.git.WorkLimits;
import java.io.IOException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.treewalk.AbstractTreeIterator;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;
import org.eclipse.jgit.treewalk.EmptyTreeIterator;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/** A few nested trees can name billions of paths. Git holds each path of a comparison in memory, so it would use up the container's. */
public final class TreeBombs {
    /** This is enough for several times the paths that a delivery may change, since HEAD may be on a distant commit of the forge. */
    private static final long MAX_BYTES = 128L << 20;

    /** Roughly what git needs for a path besides its text. */
    private static final int BYTES_PER_PATH = 256;

    private TreeBombs() {}

    /** Call this before git reads a tree of the agent's. It opens only the folders that differ from the base. */
    public static void check(Repository repository, ObjectId base, ObjectId tree) throws IOException {
        try (TreeWalk walk = new TreeWalk(repository)) {
            walk.addTree(iteratorOf(base, walk));
            walk.addTree(iteratorOf(tree, walk));
            walk.setFilter(TreeFilter.ANY_DIFF);
            long bytes = 0;
            while (walk.next()) {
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
