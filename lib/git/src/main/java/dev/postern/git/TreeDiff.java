package dev.postern.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevTree;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.TreeWalk;

/** Compares untrusted trees within limits. A few hundred bytes of nested trees can expand to billions of paths. */
public final class TreeDiff {
    /** The mode and the object that a tree has at a path. */
    public record Entry(int mode, ObjectId id) {
        public static final Entry ABSENT = new Entry(FileMode.TYPE_MISSING, ObjectId.zeroId());

        public boolean is(int type) {
            return (mode & FileMode.TYPE_MASK) == type;
        }

        /** Whether this is a file or a symbolic link. */
        public boolean hasContent() {
            return is(FileMode.TYPE_FILE) || is(FileMode.TYPE_SYMLINK);
        }
    }

    /** A path that is not a folder, or is an empty one, and that differs from every tree it was compared with. */
    public record Difference(String path, Entry after, List<Entry> before) {
        public Stream<Entry> versions() {
            return Stream.concat(Stream.of(after), before.stream());
        }
    }

    private final ObjectReader reader;
    private final long limitFactor;
    private int entries;
    private int differences;

    /** All comparisons of one instance share its limits. */
    public TreeDiff(ObjectReader reader) {
        this(reader, 1);
    }

    /** @param limitFactor multiplies the limits on the number and the length of paths */
    TreeDiff(ObjectReader reader, int limitFactor) {
        this.reader = reader;
        this.limitFactor = limitFactor;
    }

    /** Returns what a commit has that neither its parents nor the commit that the run started from have. */
    public List<Difference> introducedBy(RevCommit commit, RevCommit start, RevWalk walk) throws IOException {
        Set<RevTree> before = new LinkedHashSet<>();
        for (RevCommit parent : commit.getParents()) {
            before.add(walk.parseCommit(parent.copy()).getTree());
        }
        before.add(start.getTree());
        return between(List.copyOf(before), commit.getTree());
    }

    public List<Difference> between(List<? extends ObjectId> before, ObjectId after) throws IOException {
        List<Difference> found = new ArrayList<>();
        try (TreeWalk walk = new TreeWalk(reader)) {
            walk.addTree(after);
            for (ObjectId tree : before) {
                walk.addTree(tree);
            }
            while (walk.next()) {
                entries += before.size();
                WorkLimits.check(entries, WorkLimits.TREE_ENTRIES, "the number of tree entries");
                if (isUnchanged(walk)) {
                    continue;
                }
                WorkLimits.check(walk.getPathLength(), limitFactor * WorkLimits.PATH_BYTES, "the length of a path");
                if (!walk.isSubtree() || walk.getObjectId(0).equals(Constants.EMPTY_TREE_ID)) {
                    WorkLimits.check(
                            ++differences, limitFactor * WorkLimits.CHANGED_PATHS, "the number of changed paths");
                    found.add(new Difference(
                            walk.getPathString(),
                            entry(walk, 0),
                            IntStream.range(1, walk.getTreeCount())
                                    .mapToObj(tree -> entry(walk, tree))
                                    .toList()));
                }
                if (walk.isSubtree()) {
                    walk.enterSubtree();
                }
            }
        }
        return found;
    }

    /** Fails if the files of these differences would take too long to read. It reads only their sizes. */
    public void checkContent(List<Difference> found) throws IOException {
        long total = 0;
        for (Difference difference : found) {
            for (Entry version :
                    difference.versions().filter(Entry::hasContent).distinct().toList()) {
                long size = reader.getObjectSize(version.id(), Constants.OBJ_BLOB);
                if (version.equals(difference.after())) {
                    WorkLimits.checkBytes(size, WorkLimits.FILE_BYTES, "the size of " + difference.path());
                }
                total += size;
                WorkLimits.checkBytes(total, WorkLimits.CONTENT_BYTES, "the size of the changed files");
            }
        }
    }

    private static boolean isUnchanged(TreeWalk walk) {
        for (int tree = 1; tree < walk.getTreeCount(); tree++) {
            if (walk.getRawMode(tree) == walk.getRawMode(0) && walk.idEqual(tree, 0)) {
                return true;
            }
        }
        return false;
    }

    private static Entry entry(TreeWalk walk, int tree) {
        return new Entry(walk.getRawMode(tree), walk.getObjectId(tree));
    }
}
