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
 * The commits that some tips have and the forge lacks.
 *
 * @param commits parents before their children, and without their messages
 */
public record NewCommits(List<RevCommit> commits) {
    /** @param published what the forge has; tags are followed, and anything that leads to no commit is passed over */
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

    /** The published commits that these build on. A later search among them needs no others. */
    public Set<ObjectId> boundary() {
        Set<ObjectId> parents = new LinkedHashSet<>();
        commits.forEach(commit -> Collections.addAll(parents, commit.getParents()));
        commits.forEach(parents::remove);
        return parents;
    }
}
