package dev.postern.planner.run;

import static java.util.Objects.requireNonNull;

import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.remote.Remote;
import org.jspecify.annotations.Nullable;

/**
 * Where one run's work goes.
 *
 * @param remote the repository to push to
 * @param recipeRef the recipe's {@code ref}, a branch that the run may move
 * @param continueBranch whether to start at the tip of the run's branch, if that exists
 * @param generatedBranch whether Postern chose the branch's name, and so may choose another
 * @param hold whether the work is only checked and kept
 * @param keptWork null unless this is a redelivery
 * @param repositoryId the id that the target must have on the forge; null for any
 */
public record ResolvedDelivery(
        DeliverySettings settings,
        Remote remote,
        @Nullable String recipeRef,
        Branches branches,
        boolean continueBranch,
        boolean generatedBranch,
        InitPlan.Merge merge,
        CourierPlan.PullRequest pullRequest,
        CourierPlan.Commits commits,
        boolean hold,
        CourierPlan.@Nullable FromKeptWork keptWork,
        @Nullable String repositoryId) {

    public ForgeTarget target() {
        return new ForgeTarget(pullRequest.target(), requireNonNull(remote.credential()));
    }
}
