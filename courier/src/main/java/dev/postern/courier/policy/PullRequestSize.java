package dev.postern.courier.policy;

import dev.postern.git.TreeDiff;
import dev.postern.protocol.event.ChangeSummary;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.diff.RenameDetector;
import org.eclipse.jgit.lib.AbbreviatedObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;

/** Measures the whole pull request as a forge shows it, so the size limits cover all runs on a branch together. */
final class PullRequestSize {
    /** Finding edited renames compares each deleted file with each added one, so it is kept to few and small files. */
    private static final int RENAME_CANDIDATES = 100;

    private static final int RENAME_BYTES = 256 << 10;

    private PullRequestSize() {}

    /** {@link CommitRange#read} has already checked that the difference between the two trees is within the limits. */
    static ChangeSummary of(Repository repository, CommitRange range, String branch) throws IOException {
        try (TreeWalk walk = new TreeWalk(repository)) {
            walk.addTree(range.forkPoint().getTree());
            walk.addTree(range.tip().getTree());
            walk.setRecursive(true);
            walk.setFilter(TreeFilter.ANY_DIFF);
            List<DiffEntry> all = DiffEntry.scan(walk);
            List<DiffEntry> notMoved = withoutMoves(all);
            List<DiffEntry> files = withRenames(repository, notMoved);

            ChangedLines lines = new ChangedLines(walk.getObjectReader());
            long added = 0;
            long deleted = 0;
            for (DiffEntry file : files) {
                boolean copied = file.getChangeType() == DiffEntry.ChangeType.COPY;
                ChangedLines.Count count = lines.count(
                        copied ? TreeDiff.Entry.ABSENT : entry(file, DiffEntry.Side.OLD),
                        entry(file, DiffEntry.Side.NEW));
                added += count.added();
                deleted += count.deleted();
            }
            int moved = (all.size() - notMoved.size()) / 2;
            return new ChangeSummary(
                    branch, range.tip().name(), files.size() + moved, Math.toIntExact(added), Math.toIntExact(deleted));
        }
    }

    /** Measures only what this run changed. After a merge, a file is compared with the closer of its two earlier versions. */
    static ChangeSummary ofRun(Repository repository, CommitRange range, String branch) throws IOException {
        try (ObjectReader reader = repository.newObjectReader()) {
            ChangedLines lines = new ChangedLines(reader);
            long added = 0;
            long deleted = 0;
            for (TreeDiff.Difference file : range.netChange().differences()) {
                List<ChangedLines.Count> counts = new ArrayList<>();
                for (TreeDiff.Entry before : file.before()) {
                    counts.add(lines.count(before, file.after()));
                }
                ChangedLines.Count least =
                        Collections.min(counts, Comparator.comparingLong(count -> count.added() + count.deleted()));
                added += least.added();
                deleted += least.deleted();
            }
            return new ChangeSummary(
                    branch,
                    range.tip().name(),
                    range.netChange().differences().size(),
                    Math.toIntExact(added),
                    Math.toIntExact(deleted));
        }
    }

    /**
     * Removes the files that only moved. JGit would pair them too, but with memory that is quadratic in the number of
     * identical files.
     */
    private static List<DiffEntry> withoutMoves(List<DiffEntry> files) {
        Map<AbbreviatedObjectId, Deque<DiffEntry>> deleted = ofType(files, DiffEntry.ChangeType.DELETE)
                .collect(Collectors.groupingBy(DiffEntry::getOldId, Collectors.toCollection(ArrayDeque::new)));
        Set<DiffEntry> paired = new HashSet<>();
        ofType(files, DiffEntry.ChangeType.ADD)
                .forEach(added -> Optional.ofNullable(deleted.get(added.getNewId()))
                        .map(Deque::poll)
                        .ifPresent(source -> paired.addAll(List.of(source, added))));
        return files.stream().filter(file -> !paired.contains(file)).toList();
    }

    private static List<DiffEntry> withRenames(Repository repository, List<DiffEntry> files) throws IOException {
        if (ofType(files, DiffEntry.ChangeType.ADD).count()
                        * ofType(files, DiffEntry.ChangeType.DELETE).count()
                > RENAME_CANDIDATES * RENAME_CANDIDATES) {
            return files;
        }
        RenameDetector renames = new RenameDetector(repository);
        renames.setBigFileThreshold(RENAME_BYTES);
        renames.addAll(files);
        return renames.compute();
    }

    private static Stream<DiffEntry> ofType(List<DiffEntry> files, DiffEntry.ChangeType type) {
        return files.stream().filter(file -> file.getChangeType() == type);
    }

    private static TreeDiff.Entry entry(DiffEntry file, DiffEntry.Side side) {
        return new TreeDiff.Entry(file.getMode(side).getBits(), file.getId(side).toObjectId());
    }
}
