package dev.postern.operator.agent;

import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import dev.postern.crds.Reason;
import dev.postern.forge.Forge;
import dev.postern.forge.http.TransientFailure;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.protocol.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** For a courier that died or vanished before its report was read: the forge knows whether it opened a pull request or added to one. */
public record PullRequestRecovery(Lookup lookup, Instant now) {

    /** For a push that was under way when its pod vanished, and a request to the forge that was in flight. */
    private static final Duration SETTLING = Duration.ofSeconds(10);

    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration RETRY = Duration.ofSeconds(5);

    public interface Lookup {
        /** The pull request that this very run opened, or set out to add to. */
        Optional<Forge.RunPullRequest> pullRequestOf(Agent agent) throws RunFailure;
    }

    public RunState recover(Agent agent, RunState.Ended ended, boolean mayStillPush) {
        Duration asking = Duration.between(Timestamps.waitingSince(agent, Reason.ASKING_FORGE, now), now);
        try {
            Optional<Forge.RunPullRequest> trace = lookup.pullRequestOf(agent);
            if (trace.filter(Forge.RunPullRequest::delivered).isPresent()) {
                return found(trace.get().url(), ended);
            }
            // A pull request shows a push a moment late.
            boolean unsettled = mayStillPush || trace.isPresent() || wasCutShort(ended);
            return unsettled && asking.compareTo(SETTLING) < 0
                    ? new RunState.Waiting(
                            Reason.ASKING_FORGE, ended.message() + "; asking the forge for its pull request", RETRY)
                    : ended;
        } catch (RunFailure e) {
            String message =
                    ended.message() + "; the forge could not be asked for its pull request: " + e.explanation();
            return e instanceof TransientFailure passing && asking.compareTo(PATIENCE) < 0
                    ? new RunState.Waiting(
                            Reason.ASKING_FORGE, message, Collections.max(List.of(RETRY, passing.retryAfter())))
                    : new RunState.Ended(
                            ended.reason(), message, ended.exitCode(), ended.delivery(), ended.output(), ended.usage());
        }
    }

    private static boolean wasCutShort(RunState.Ended ended) {
        return ended.delivery() != null && ended.delivery().code() == Event.Delivery.Code.STOPPED_DURING_PUSH;
    }

    /** Work that was kept stays so, since it may hold more than the pull request does. */
    private static RunState found(String url, RunState.Ended ended) {
        Event.Delivery found = Event.Delivery.recovered(url);
        Event.Delivery delivery = Optional.ofNullable(ended.delivery())
                .filter(Event.Delivery::holdsKeptWork)
                .map(Event.Delivery::kept)
                .map(found::withKept)
                .orElse(found);
        return new RunState.Ended(Reason.PULL_REQUEST_OPENED, url, 0, delivery, ended.output(), ended.usage());
    }
}
