package dev.postern.operator.agent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.forge.Forge;
import dev.postern.forge.http.TransientFailure;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.reconcile.Health;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.protocol.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Asks the forge what became of a delivery whose courier died or vanished before its report was read. The forge knows
 * whether that run opened a pull request or pushed to one.
 */
record PullRequestRecovery(Lookup lookup, Instant now) {
    /** How long a push or an API request that was in flight when the pod vanished may take to arrive. */
    private static final Duration IN_FLIGHT_TIME = Duration.ofSeconds(10);

    private static final Duration FORGE_TIMEOUT = Duration.ofMinutes(10);
    private static final Duration RETRY = Duration.ofSeconds(5);

    interface Lookup {
        /** The pull request that this very run opened, or set out to add to. */
        Optional<Forge.RunPullRequest> pullRequestOf(Agent agent) throws RunFailure;
    }

    RunState recover(Agent agent, RunState.Ended ended, boolean mayStillPush) {
        Duration elapsed = Duration.between(Timestamps.waitingSince(agent, Reason.ASKING_FORGE, now), now);
        try {
            Optional<Forge.RunPullRequest> pullRequest = lookup.pullRequestOf(agent);
            if (pullRequest.filter(Forge.RunPullRequest::delivered).isPresent()) {
                return found(pullRequest.get().url(), ended);
            }
            // A pull request shows a push a moment late.
            boolean mayStillAppear = mayStillPush || pullRequest.isPresent() || wasStoppedDuringPush(ended);
            return mayStillAppear && elapsed.compareTo(IN_FLIGHT_TIME) < 0
                    ? new RunState.Waiting(
                            Reason.ASKING_FORGE,
                            ended.message() + "; checking on the forge whether the run opened a pull request",
                            RETRY)
                    : ended;
        } catch (RunFailure e) {
            String message = ended.message() + "; could not check on the forge whether the run opened a pull request: "
                    + e.explanation();
            return e instanceof TransientFailure && elapsed.compareTo(FORGE_TIMEOUT) < 0
                    ? new RunState.Waiting(Reason.ASKING_FORGE, message, Health.retryAfter(e, RETRY))
                    : ended.withMessage(message);
        }
    }

    private static boolean wasStoppedDuringPush(RunState.Ended ended) {
        return ended.delivery() != null && ended.delivery().code() == Event.Delivery.Code.STOPPED_DURING_PUSH;
    }

    /**
     * A courier that was stopped during its push has still reported its checks and the agent's reply, so those are kept. So is
     * any kept work, since it may contain more than the pull request does.
     */
    private static RunState found(String url, RunState.Ended ended) {
        Event.Delivery unknown = requireNonNull(ended.delivery());
        Event.Delivery recovered = Event.Delivery.recovered(url)
                .withRounds(requireNonNullElse(unknown.rounds(), 0), unknown.checks())
                .withUncommittedFiles(requireNonNullElse(unknown.uncommittedFiles(), 0));
        Event.Delivery delivery =
                unknown.holdsKeptWork() ? recovered.withKept(requireNonNull(unknown.kept())) : recovered;
        return new RunState.Ended(
                Reason.PULL_REQUEST_OPENED, url, 0, delivery, ended.output(), ended.gateway(), ended.report());
    }
}
