package dev.postern.courier.policy;

import dev.postern.common.RunFailure;
import java.io.IOException;
import java.util.Optional;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/** Refuses work that does not descend from the start commit, unless it can be pushed without force. */
public final class HistoryRule {
    private HistoryRule() {}

    /** @param redelivery whether a person has already seen the refusal, and chosen the branch */
    public static void check(Repository repository, CommitRange range, String branch, boolean redelivery)
            throws RunFailure, IOException {
        if (range.descendsFromStart()) {
            return;
        }
        String rewrote = "the agent rewrote history or built on another branch: "
                + range.tip().name() + " does not descend from the start commit "
                + range.start().name();
        if (range.commonAncestor() == null) {
            throw new RunFailure(rewrote + "; the histories are unrelated, so finish the work by hand");
        }
        try (RevWalk walk = new RevWalk(repository)) {
            RevCommit tip = walk.parseCommit(range.tip().copy());
            if (!redelivery
                    && !walk.isMergedInto(
                            walk.parseCommit(range.startForkPoint().copy()), tip)) {
                throw new RunFailure(rewrote + "; redeliver it to a new branch");
            }
            ObjectId pushed = Optional.ofNullable(repository.exactRef(Constants.R_REMOTES + "origin/" + branch))
                    .map(Ref::getObjectId)
                    .orElse(null);
            if (pushed != null && !walk.isMergedInto(walk.parseCommit(pushed), tip)) {
                throw new RunFailure(rewrote + ", so it would overwrite " + branch + "; redeliver it to a new branch");
            }
        }
    }
}
