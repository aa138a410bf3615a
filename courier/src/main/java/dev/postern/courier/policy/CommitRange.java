package dev.postern.courier.policy;

import dev.postern.git.CommitDiff;
import dev.postern.git.NewCommits;
import dev.postern.git.TreeDiff;
import dev.postern.git.WorkLimits;
import dev.postern.protocol.message.Checkout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.revwalk.filter.RevFilter;
import org.jspecify.annotations.Nullable;

/**
 * What a push of one commit would publish, and what its pull request would show.
 *
 * @param fork where the commit left the base branch, from which a forge shows the pull request
 * @param startsFork the same for the start commit
 * @param common the last commit that the tip shares with the start commit; null if they are unrelated
 * @param commits those that the forge does not have, oldest first
 * @param whole the part of the pull request's changes that is this run's doing
 */
public record CommitRange(
        RevCommit start,
        RevCommit forkPoint,
        RevCommit startForkPoint,
        RevCommit tip,
        @Nullable RevCommit commonAncestor,
        List<CommitDiff> commits,
        CommitDiff netChange) {

    /** Reads every new tree and sizes every new file, so it also proves that no object is missing. */
    public static CommitRange read(Repository repository, Checkout checkout, ObjectId commit) throws IOException {
        try (RevWalk walk = new RevWalk(repository)) {
            RevCommit start = walk.parseCommit(ObjectId.fromString(checkout.start()));
            RevCommit tip = walk.parseCommit(commit);
            List<CommitDiff> commits = unpublished(repository, start, tip).diffWithinLimits(walk, start);
            RevCommit base = walk.parseCommit(ObjectId.fromString(checkout.baseTip()));
            RevCommit startsFork = mergeBase(walk, start, base).orElse(start);
            RevCommit fork = mergeBase(walk, tip, base).orElse(startsFork);
            CommitDiff whole = new CommitDiff(tip, ownChanges(walk.getObjectReader(), startsFork, start, fork, tip));
            return new CommitRange(
                    start, fork, startsFork, tip, mergeBase(walk, start, tip).orElse(null), commits, whole);
        }
    }

    public boolean descendsFromStart() {
        return start.equals(commonAncestor);
    }

    /**
     * True also for an agent that only went back, or forward along the base. A merge or a rebase that leaves every file
     * as it was still changes a pull request, whose conflicts it ends.
     */
    public boolean changesNothing() {
        boolean opensEmpty = start.equals(startForkPoint) && tip.getTree().equals(forkPoint.getTree());
        boolean merges = !forkPoint.equals(startForkPoint)
                || commits.stream().anyMatch(step -> step.commit().getParentCount() > 1);
        return tip.equals(forkPoint)
                || opensEmpty
                || (tip.getTree().equals(start.getTree()) && descendsFromStart() && !merges);
    }

    public NewCommits newCommits() {
        return new NewCommits(commits.stream().map(CommitDiff::commit).toList());
    }

    /** The published commits that it builds on. */
    public Set<ObjectId> boundary() {
        return commits.isEmpty() ? Set.of(tip) : newCommits().boundary();
    }

    public List<CommitDiff> steps() {
        return Stream.concat(commits.stream(), Stream.of(netChange)).toList();
    }

    /** The repository's refs are those that init cloned, so what they reach is on the forge already. */
    private static NewCommits unpublished(Repository repository, ObjectId start, ObjectId tip) throws IOException {
        List<ObjectId> published = Stream.concat(
                        Stream.of(start),
                        repository.getRefDatabase().getRefs().stream().map(Ref::getObjectId))
                .toList();
        NewCommits commits = NewCommits.find(repository, List.of(tip), published);
        WorkLimits.check(commits.commits().size(), WorkLimits.COMMITS, "the number of commits");
        return commits;
    }

    /**
     * The commits alone do not show these: a merge can bring in another branch's files, or undo the base's or the branch's, while
     * each of its paths equals that of some parent. What the branch had changed before this run is left out.
     */
    private static List<TreeDiff.Difference> ownChanges(
            ObjectReader reader, RevCommit startsFork, RevCommit start, RevCommit fork, RevCommit tip)
            throws IOException {
        Map<String, TreeDiff.Entry> earlier = new HashMap<>();
        new TreeDiff(reader)
                .between(List.of(startsFork.getTree()), start.getTree())
                .forEach(difference -> earlier.put(difference.path(), difference.after()));
        TreeDiff diff = new TreeDiff(reader);
        List<TreeDiff.Difference> all = diff.between(List.of(fork.getTree()), tip.getTree());
        diff.checkContent(all);
        List<TreeDiff.Difference> own = new ArrayList<>();
        for (TreeDiff.Difference difference : all) {
            TreeDiff.Entry atStart = earlier.remove(difference.path());
            if (!difference.after().equals(atStart)) {
                own.add(new TreeDiff.Difference(
                        difference.path(),
                        difference.after(),
                        Stream.concat(difference.before().stream(), Stream.ofNullable(atStart))
                                .toList()));
            }
        }
        // What is left are the branch's earlier changes that the pull request no longer shows.
        if (!earlier.isEmpty()) {
            List<TreeDiff.Difference> undone = new TreeDiff(reader)
                    .between(List.of(start.getTree()), tip.getTree()).stream()
                            .filter(difference -> earlier.containsKey(difference.path()))
                            .toList();
            diff.checkContent(undone);
            own.addAll(undone);
        }
        return own;
    }

    private static Optional<RevCommit> mergeBase(RevWalk walk, RevCommit one, RevCommit other) throws IOException {
        walk.reset();
        walk.setRevFilter(RevFilter.MERGE_BASE);
        walk.markStart(List.of(one, other));
        return Optional.ofNullable(walk.next());
    }
}
