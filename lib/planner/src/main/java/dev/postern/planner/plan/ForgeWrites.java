package dev.postern.planner.plan;

import dev.postern.planner.run.ResolvedDelivery;
import dev.postern.protocol.plan.CourierPlan;

/** Counts the requests that create content on the forge for one run. */
public final class ForgeWrites {

    /** The number of commits to sign is not known before the run, so this allows for a few. */
    private static final int TO_SIGN_WITH_APP = 3;

    /** A spawner's labels and comments for one run. */
    private static final int OF_SPAWNER = 4;

    private ForgeWrites() {}

    public static int expected(ResolvedDelivery delivery, boolean forIssue) {
        int toPush = ofCourier(delivery.pullRequest(), delivery.settings().verifier() != null)
                + (delivery.commits().signWithApp() ? TO_SIGN_WITH_APP : 0);
        return withoutPush(forIssue) + (delivery.hold() ? 0 : toPush);
    }

    /** The writes of a run that has turned out to push nothing. */
    public static int withoutPush(boolean forIssue) {
        return forIssue ? OF_SPAWNER : 0;
    }

    /** An open pull request gets a comment and a new description. With checks, it also gets a commit status, and may become a draft. */
    private static int ofCourier(CourierPlan.PullRequest pullRequest, boolean hasChecks) {
        if (pullRequest.mustBeOpen()) {
            return hasChecks ? 4 : 2;
        }
        return 1
                + (hasChecks ? 1 : 0)
                + Math.min(pullRequest.labels().size(), 1)
                + Math.min(pullRequest.reviewers().size(), 1);
    }
}
