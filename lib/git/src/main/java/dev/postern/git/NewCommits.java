package dev.postern.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevSort;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * The commits that are reachable from some tips and that the forge does not have yet.
 *
 * @param commits parents before their children, and without their messages
 */
public record NewCommits(List<RevCommit> commits) {
    /** @param published what the forge has; tags are followed, and anything that is not a commit is ignored */
    public static NewCommits find(
            Repository repository, Collection<? extends ObjectId> tips, Collection<? extends ObjectId> published)
            throws IOException {
        try (RevWalk walk = new RevWalk(repository)) {
            walk.setRetainBody(false);
            walk.sort(RevSort.TOPO);
            for (ObjectId tip : tips) {
                walk.markStart(walk.parseCommit(tip.copy()));
            }
            for (ObjectId id : published) {
                if (walk.peel(walk.parseAny(id.copy())) instanceof RevCommit known) {
                    walk.markUninteresting(known);
                }
            }
            List<RevCommit> commits = new ArrayList<>();
            walk.forEach(commits::add);
            return new NewCommits(commits.reversed());
        }
    }

    /** Returns the published commits that these build on. A later search among these commits can stop there. */
    public Set<ObjectId> boundary() {
        Set<ObjectId> parents = new LinkedHashSet<>();
        commits.forEach(commit -> Collections.addAll(parents, commit.getParents()));
        commits.forEach(parents::remove);
        return parents;
    }

    /**
     * Returns what each commit introduces. It reads every new tree and the size of every new file, so it fails if an
     * object is missing or the changes exceed the {@link WorkLimits}.
     *
     * @param start the commit that the run started from
     */
    public List<CommitDiff> diffWithinLimits(RevWalk walk, RevCommit start) throws IOException {
        walk.setRetainBody(false);
        TreeDiff diff = new TreeDiff(walk.getObjectReader());
        List<CommitDiff> diffs = new ArrayList<>();
        for (RevCommit id : commits) {
            RevCommit commit = walk.parseCommit(id);
            diffs.add(new CommitDiff(commit, diff.introducedBy(commit, start, walk)));
        }
        diff.checkContent(
                diffs.stream().flatMap(each -> each.differences().stream()).toList());
        return diffs;
    }
}
