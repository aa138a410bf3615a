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
 * @param forkPoint the merge base with the base branch, against which a forge shows the pull request
 * @param startForkPoint the same for the start commit
 * @param commonAncestor the last commit that the tip shares with the start commit; null if they are unrelated
 * @param commits the commits that the forge does not have, oldest first
 * @param netChange the part of the pull request's changes that this run made
 */
public record CommitRange(
        RevCommit start,
        RevCommit forkPoint,
        RevCommit startForkPoint,
        RevCommit tip,
        @Nullable RevCommit commonAncestor,
        List<CommitDiff> commits,
        CommitDiff netChange) {

    /** Reads every new tree and the size of every new file, which also proves that no object is missing. */
    public static CommitRange read(Repository repository, Checkout checkout, ObjectId commit) throws IOException {
        try (RevWalk walk = new RevWalk(repository)) {
            RevCommit start = walk.parseCommit(ObjectId.fromString(checkout.start()));
            RevCommit tip = walk.parseCommit(commit);
            List<CommitDiff> commits = unpublished(repository, start, tip).diffWithinLimits(walk, start);
            RevCommit base = walk.parseCommit(ObjectId.fromString(checkout.baseTip()));
            RevCommit startForkPoint = mergeBase(walk, start, base).orElse(start);
            RevCommit forkPoint = mergeBase(walk, tip, base).orElse(startForkPoint);
            CommitDiff netChange =
                    new CommitDiff(tip, ownChanges(walk.getObjectReader(), startForkPoint, start, forkPoint, tip));
            return new CommitRange(
                    start,
                    forkPoint,
                    startForkPoint,
                    tip,
                    mergeBase(walk, start, tip).orElse(null),
                    commits,
                    netChange);
        }
    }

    public boolean descendsFromStart() {
        return start.equals(commonAncestor);
    }

    /**
     * Also true if the agent only moved backward or forward along the base branch. A merge or a rebase that changes no
     * file still counts as a change, since it resolves the pull request's conflicts.
     */
    public boolean changesNothing() {
        boolean opensEmpty = start.equals(startForkPoint) && tip.getTree().equals(forkPoint.getTree());
        boolean merges = !forkPoint.equals(startForkPoint)
                || commits.stream().anyMatch(diff -> diff.commit().getParentCount() > 1);
        return tip.equals(forkPoint)
                || opensEmpty
                || (tip.getTree().equals(start.getTree()) && descendsFromStart() && !merges);
    }

    public NewCommits newCommits() {
        return new NewCommits(commits.stream().map(CommitDiff::commit).toList());
    }

    /** Returns the published commits that the range builds on. */
    public Set<ObjectId> boundary() {
        return commits.isEmpty() ? Set.of(tip) : newCommits().boundary();
    }

    /** Returns each commit's diff and the net change. For a single commit the two are usually equal, and listed once. */
    public List<CommitDiff> allDiffs() {
        return Stream.concat(commits.stream(), Stream.of(netChange)).distinct().toList();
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
     * Returns the net change. The diffs of the single commits can miss it: a merge can bring in another branch's files,
     * or undo changes of the base or the branch, while each of its paths equals that of some parent. What the branch
     * had changed before this run is left out.
     */
    private static List<TreeDiff.Difference> ownChanges(
            ObjectReader reader, RevCommit startForkPoint, RevCommit start, RevCommit forkPoint, RevCommit tip)
            throws IOException {
        Map<String, TreeDiff.Entry> earlier = new HashMap<>();
        new TreeDiff(reader)
                .between(List.of(startForkPoint.getTree()), start.getTree())
                .forEach(difference -> earlier.put(difference.path(), difference.after()));
        TreeDiff diff = new TreeDiff(reader);
        List<TreeDiff.Difference> all = diff.between(List.of(forkPoint.getTree()), tip.getTree());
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
        // The remaining entries are earlier changes of the branch that this run has undone.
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
