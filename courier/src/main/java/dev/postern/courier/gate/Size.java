package dev.postern.courier.gate;

import dev.postern.git.TreeDiff;
import dev.postern.protocol.Change;
import java.io.IOException;
import java.util.List;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.diff.RenameDetector;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/** Measures the whole pull request as a forge shows it, so a later run on a branch gets no fresh allowance. */
final class Size {
    /** Finding edited renames compares each deleted file with each added one, so it is kept to few and small files. */
    private static final int RENAME_CANDIDATES = 100;

    private static final int RENAME_BYTES = 256 << 10;

    private Size() {}

    /** {@link Work#read} has shown that these two trees are no bomb. */
    static Change of(Repository repository, Work work, String branch) throws IOException {
        try (TreeWalk walk = new TreeWalk(repository)) {
            walk.addTree(work.fork().getTree());
            walk.addTree(work.tip().getTree());
            walk.setRecursive(true);
            walk.setFilter(TreeFilter.ANY_DIFF);
            RenameDetector renames = new RenameDetector(repository);
            renames.setRenameLimit(RENAME_CANDIDATES);
            renames.setBigFileThreshold(RENAME_BYTES);
            renames.addAll(DiffEntry.scan(walk));
            List<DiffEntry> files = renames.compute();

            Lines lines = new Lines(walk.getObjectReader());
            long added = 0;
            long deleted = 0;
            for (DiffEntry file : files) {
                boolean copied = file.getChangeType() == DiffEntry.ChangeType.COPY;
                Lines.Count count = lines.count(
                        copied
                                ? new TreeDiff.Entry(0, ObjectId.zeroId())
                                : new TreeDiff.Entry(
                                        file.getOldMode().getBits(),
                                        file.getOldId().toObjectId()),
                        new TreeDiff.Entry(
                                file.getNewMode().getBits(), file.getNewId().toObjectId()));
                added += count.added();
                deleted += count.deleted();
            }
            return new Change(
                    branch, work.tip().name(), files.size(), Math.toIntExact(added), Math.toIntExact(deleted));
        }
    }
}
