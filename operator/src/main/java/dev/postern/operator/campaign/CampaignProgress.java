package dev.postern.operator.campaign;

import dev.postern.client.repos.SelectedRepos;
import dev.postern.crds.Reason;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignStatus;
import dev.postern.operator.reconcile.Health;
import org.jspecify.annotations.Nullable;

/**
 * How far a campaign has come, and what its conditions should say about that.
 *
 * @param selection null while the repositories are being listed
 * @param failure why the campaign cannot go on, apart from its own runs
 */
record CampaignProgress(
        StartOrder order,
        CampaignStatus.Counts counts,
        @Nullable SelectedRepos selection,
        Health.@Nullable Failure failure,
        int slices) {

    record State(Reason reason, String message, boolean ready, boolean reconciling) {

        static State of(Health.Failure failure) {
            return new State(failure.reason(), failure.message(), false, !(failure instanceof Health.Permanent));
        }

        boolean isStalled() {
            return !ready && !reconciling;
        }
    }

    double costUsd() {
        return Math.rint(order.repos().stream()
                                .mapToDouble(CampaignRepo::costUsd)
                                .sum()
                        * 1e6)
                / 1e6;
    }

    State state() {
        if (failure != null) {
            return State.of(failure);
        }
        if (selection == null) {
            return new State(Reason.LISTING_REPOSITORIES, "asking the forge for the repositories", false, true);
        }
        return selection
                .obstacleToAll()
                .filter(_ -> order.repos().stream().allMatch(repo -> repo.agents() == 0))
                .map(obstacle -> new Health.Permanent(obstacle.reason(), obstacle.message()))
                .or(() -> order.stop().filter(_ -> !order.spec().suspend() && !order.isRetryingFailure()))
                .map(State::of)
                .orElseGet(this::stateWithoutProblem);
    }

    private State stateWithoutProblem() {
        if (order.spec().suspend()) {
            return new State(Reason.SUSPENDED, counts.describe(), true, false);
        }
        if (counts.pending() + counts.running() > 0) {
            return new State(
                    order.isInCanaries() ? Reason.CANARY_RUNNING : Reason.IN_PROGRESS, counts.describe(), false, true);
        }
        Reason reason = counts.held() > 0
                ? Reason.AWAITING_APPROVAL
                : counts.open() > 0 ? Reason.AWAITING_MERGE : Reason.COMPLETED;
        return new State(reason, counts.describe(), true, false);
    }
}
