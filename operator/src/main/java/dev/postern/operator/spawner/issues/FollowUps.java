package dev.postern.operator.spawner.issues;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.PullRequestFeedback.OpenPullRequest;
import dev.postern.operator.spawner.Watermark;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.DeferredFailure;
import dev.postern.operator.spawner.issues.claims.RunStarter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Watches the claims' issues and pull requests, and starts their follow-ups. One request shows which of them have changed, so an idle
 * poll costs the same however many there are.
 */
final class FollowUps {
    /** The first list must reach back far enough even if the forge's clock is behind. */
    private static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(10);

    /** No list shows new checks. Up to this many pull requests are asked in each poll, and above it they take turns. */
    private static final int MAX_CHECKED_IN_EACH_POLL = 3;

    private final IgnoredRequests ignored;
    private final Map<Long, Watch> watches = new HashMap<>();
    private final Watermark watermark = new Watermark();
    private @Nullable Instant since;

    FollowUps(IgnoredRequests ignored) {
        this.ignored = ignored;
    }

    /** Takes in the new reviews, and ends the claims whose issue or pull request was closed. */
    void read(Claims claims, Instant now, DeferredFailure failure) throws RunFailure {
        List<Claim> watched = claims.all().stream()
                .filter(claim -> !claim.hasRun() || claim.pullRequest() != 0)
                .toList();
        watches.keySet().retainAll(watched.stream().map(Claim::number).collect(toSet()));
        if (watched.isEmpty()) {
            since = null;
            return;
        }
        Map<Long, Instant> updated = listUpdated(claims.tracker(), now);
        for (Claim claim : watched) {
            Watch watch = watches.computeIfAbsent(claim.number(), _ -> new Watch(claim, now));
            watch.noteChanges(claim, updated, now);
        }
        for (Claim claim : watched) {
            if (watchOf(claim).needsLook()) {
                failure.attempt(() -> look(claims, claim, now));
            }
        }
    }

    private Map<Long, Instant> listUpdated(IssueTracker tracker, Instant now) throws RunFailure {
        Instant from = requireNonNullElse(since, now.minus(MAX_CLOCK_SKEW).truncatedTo(ChronoUnit.SECONDS));
        Map<Long, Instant> updated = new HashMap<>();
        tracker.listUpdatedSince(from).forEach(issue -> updated.put(issue.number(), issue.updated()));
        since = watermark.next(from, updated.values().stream(), now);
        return updated;
    }

    private Watch watchOf(Claim claim) {
        return requireNonNull(watches.get(claim.number()));
    }

    /** Reviews are accepted even during a run, because Gitea marks a comment as edited when a push changes its line. */
    private void look(Claims claims, Claim claim, Instant now) throws RunFailure {
        Optional<OpenPullRequest> pullRequest = claim.pullRequest() == 0
                ? Optional.empty()
                : claims.tracker().pullRequests().findOpen(claim.pullRequest());
        if (claim.wantsRun() && new WaitingClaims(claims).endIfUnwanted(claim, claims.conversationOf(claim))) {
            return;
        }
        if (!claim.hasRun() && !claim.wantsRun() && !isWorthWatching(claims, claim, pullRequest.isPresent())) {
            new WaitingClaims(claims).endWatch(claim);
            return;
        }
        if (pullRequest.isPresent()) {
            new ReviewReader(claims, ignored, claim).read();
        }
        watchOf(claim).looked(pullRequest, now);
    }

    private static boolean isWorthWatching(Claims claims, Claim claim, boolean hasOpenPullRequest) throws RunFailure {
        boolean awaitsCommand = claim.pullRequest() == 0 && claims.spec().commands();
        return claims.spec().watches()
                && (hasOpenPullRequest || awaitsCommand)
                && claims.tracker()
                        .state(claim.number())
                        .filter(IssueTracker.IssueState::open)
                        .isPresent();
    }

    FaultFinder faultFinder(Claims claims, Instant now, DeferredFailure failure) {
        return new FaultFinder(claims, watches, now, failure);
    }

    void startForFaults(Claims claims, FaultFinder finder, Instant now, DeferredFailure failure) throws RunFailure {
        List<Claim> idle = claims.all().stream()
                .filter(claim -> claim.step() == Claim.Step.WATCHING
                        && !claim.paused()
                        && finder.pullRequestOf(claim).isPresent())
                .sorted(Comparator.comparing(claim -> watchOf(claim).mergeabilityReadAt()))
                .toList();
        List<Claim> inTurn = idle.size() <= MAX_CHECKED_IN_EACH_POLL
                ? idle
                : List.of(Collections.max(
                        idle, Comparator.comparingDouble(claim -> watchOf(claim).urgencyOfChecks(now))));
        for (Claim claim : idle) {
            if (claims.canStartAnother()) {
                failure.attempt(() -> {
                    RunStarter.Faults faults =
                            finder.find(claim, watchOf(claim).needsChecks(now) || inTurn.contains(claim));
                    if (!faults.equals(RunStarter.Faults.NONE)) {
                        new WaitingClaims(claims).startNext(claim, claims.conversationOf(claim), faults);
                    }
                });
            }
        }
    }
}
