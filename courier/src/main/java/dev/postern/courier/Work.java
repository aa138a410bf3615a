package dev.postern.courier;

import dev.postern.protocol.Change;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.revwalk.filter.RevFilter;

/**
 * The agent's commits.
 *
 * @param subjects the first line of each, oldest first
 */
record Work(Change change, List<String> subjects) {
    /** Empty if the commit leaves the files as the agent found them. */
    static Optional<Work> inspect(Repository repository, Checkout checkout, ObjectId commit, String branch)
            throws RunFailure, IOException {
        try (RevWalk walk = new RevWalk(repository)) {
            RevCommit start = walk.parseCommit(ObjectId.fromString(checkout.start()));
            RevCommit tip = walk.parseCommit(commit);
            if (tip.getTree().equals(start.getTree()) || walk.isMergedInto(tip, start)) {
                return Optional.empty();
            }
            if (!walk.isMergedInto(start, tip)) {
                throw new RunFailure("the agent rewrote history: " + tip.name()
                        + " does not descend from the start commit " + start.name());
            }
            RevCommit from = forkPoint(repository, checkout, tip).orElse(start);
            return Optional.of(new Work(measure(repository, from, tip, branch), subjects(repository, start, tip)));
        }
    }

    /** A forge shows a pull request from where its head left the base, which may be before this run's start. */
    private static Optional<RevCommit> forkPoint(Repository repository, Checkout checkout, ObjectId tip)
            throws IOException {
        if (checkout.baseTip() == null) {
            return Optional.empty();
        }
        try (RevWalk walk = new RevWalk(repository)) {
            walk.setRevFilter(RevFilter.MERGE_BASE);
            walk.markStart(List.of(walk.parseCommit(tip), walk.parseCommit(ObjectId.fromString(checkout.baseTip()))));
            return Optional.ofNullable(walk.next());
        }
    }

    private static List<String> subjects(Repository repository, ObjectId start, ObjectId tip) throws IOException {
        try (RevWalk walk = new RevWalk(repository)) {
            walk.markStart(walk.parseCommit(tip));
            walk.markUninteresting(walk.parseCommit(start));
            List<String> subjects = new ArrayList<>();
            walk.forEach(commit -> subjects.add(commit.getFirstMessageLine()));
            return subjects.reversed();
        }
    }

    private static Change measure(Repository repository, RevCommit from, RevCommit tip, String branch)
            throws IOException {
        try (DiffFormatter diff = new DiffFormatter(OutputStream.nullOutputStream())) {
            diff.setRepository(repository);
            diff.setDetectRenames(true);
            List<DiffEntry> files = diff.scan(
                    from.getTree().getId().copy(), tip.getTree().getId().copy());
            int additions = 0;
            int deletions = 0;
            for (DiffEntry file : files) {
                for (Edit edit : diff.toFileHeader(file).toEditList()) {
                    additions += edit.getLengthB();
                    deletions += edit.getLengthA();
                }
            }
            return new Change(branch, tip.name(), files.size(), additions, deletions);
        }
    }
}
