package dev.postern.operator.spawner.issues;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.spawner.Claim;
import dev.postern.forge.PullRequestFeedback.Mergeability;
import dev.postern.forge.PullRequestFeedback.OpenPullRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is remembered about one claim between polls, so that the forge is asked only when something may have changed. */
final class Watch {
    /** Times on a forge are in whole seconds, and it works out some answers in the background. An earlier look is repeated. */
    static final Duration SETTLING_TIME = Duration.ofSeconds(5);

    /** A check that never ends must not hold back the others' failures for good. */
    private static final Duration MAX_WAIT_FOR_CHECKS = Duration.ofHours(2);

    private final Map<Long, Instant> updates = new HashMap<>();
    private int round;
    private boolean hadRun;
    private Instant changedAt;
    private Instant lookedAt = Instant.EPOCH;
    private @Nullable OpenPullRequest pullRequest;

    private Instant checksReadAt = Instant.EPOCH;
    private @Nullable Instant waitingForChecksSince;

    private String tips = "";
    private Instant tipsSeenAt = Instant.EPOCH;
    private boolean mergesCleanly;
    private Instant mergeabilityReadAt = Instant.EPOCH;
    private @Nullable Instant conflictSince;

    /** One look is enough for a claim from before a restart. */
    Watch(Claim claim, Instant now) {
        round = claim.round();
        hadRun = claim.hasRun();
        changedAt = now.minus(SETTLING_TIME);
    }

    /** @param updated by number, when each recently updated issue and pull request was */
    void noteChanges(Claim claim, Map<Long, Instant> updated, Instant now) {
        boolean changed = round != claim.round() || hadRun != claim.hasRun();
        round = claim.round();
        hadRun = claim.hasRun();
        for (long number : List.of(claim.number(), claim.pullRequest())) {
            Instant at = updated.get(number);
            changed |= at != null && !at.equals(updates.put(number, at));
        }
        changedAt = changed ? now : changedAt;
    }

    boolean needsLook() {
        return lookedAt.isBefore(changedAt.plus(SETTLING_TIME));
    }

    void looked(Optional<OpenPullRequest> found, Instant now) {
        if (!found.map(OpenPullRequest::headCommit).equals(pullRequest().map(OpenPullRequest::headCommit))) {
            waitingForChecksSince = null;
            conflictSince = null;
        }
        pullRequest = found.orElse(null);
        lookedAt = now;
    }

    Optional<OpenPullRequest> pullRequest() {
        return Optional.ofNullable(pullRequest);
    }

    boolean needsChecks(Instant now) {
        return checksReadAt.isBefore(changedAt.plus(SETTLING_TIME)) || isWaitingForChecks(now);
    }

    /** A check can fail at any time, but most do soon after a change. So this grows fastest for the pull request that changed last. */
    double urgencyOfChecks(Instant now) {
        return (double) Duration.between(checksReadAt, now).toMillis()
                / (Duration.between(changedAt, now).toMillis() + 1);
    }

    /** Returns whether to wait for the checks that are running. */
    boolean checksRead(boolean anyIsRunning, Instant now) {
        checksReadAt = now;
        waitingForChecksSince = anyIsRunning ? requireNonNullElse(waitingForChecksSince, now) : null;
        return isWaitingForChecks(now);
    }

    private boolean isWaitingForChecks(Instant now) {
        return waitingForChecksSince != null && now.isBefore(waitingForChecksSince.plus(MAX_WAIT_FOR_CHECKS));
    }

    /** @param current names the tips of both branches */
    boolean mayConflict(String current, Instant now) {
        if (!tips.equals(current)) {
            tips = current;
            tipsSeenAt = now;
            mergesCleanly = false;
        }
        return !mergesCleanly;
    }

    /** Returns whether there is a conflict for certain. A busy base never settles, so an answer that lasts counts too. */
    boolean mergeabilityRead(Mergeability answer, Instant now) {
        mergeabilityReadAt = now;
        conflictSince = switch (answer) {
            case CLEAN -> null;
            case CONFLICT -> requireNonNullElse(conflictSince, now);
            case UNKNOWN -> conflictSince;
        };
        mergesCleanly = answer == Mergeability.CLEAN && hasSettled(tipsSeenAt, now);
        return answer == Mergeability.CONFLICT
                && (hasSettled(tipsSeenAt, now) || hasSettled(requireNonNull(conflictSince), now));
    }

    Instant mergeabilityReadAt() {
        return mergeabilityReadAt;
    }

    private static boolean hasSettled(Instant since, Instant now) {
        return !now.isBefore(since.plus(SETTLING_TIME));
    }
}
