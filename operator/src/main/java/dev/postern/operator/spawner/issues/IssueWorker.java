package dev.postern.operator.spawner.issues;

import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.forge.IssueTracker;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.issues.claims.ActiveRuns;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.DeferredFailure;
import dev.postern.operator.spawner.issues.claims.RunStarter;
import dev.postern.protocol.remote.RepoName;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Works through the issues of one repository. It remembers things between polls only to save requests. */
final class IssueWorker {
    private final IssueTracker tracker;
    private final RepoName repo;
    private final IgnoredRequests ignored;
    private final Clock clock;
    private final LabelledIssues labelled;
    private final CommandReader commands;
    private final FollowUps followUps;
    private final StatusComments statusComments = new StatusComments();
    private List<String> createdLabels = List.of();

    IssueWorker(IssueTracker tracker, RepoName repo, Clock clock) {
        this.tracker = tracker;
        this.repo = repo;
        this.clock = clock;
        this.ignored = new IgnoredRequests(repo);
        this.labelled = new LabelledIssues(tracker, ignored);
        this.commands = new CommandReader(ignored);
        this.followUps = new FollowUps(ignored);
    }

    /**
     * First reads what has happened, and then starts the runs that are due. A suspended spawner still reads, so that a run can be stopped.
     */
    void poll(SpawnerStore store) throws RunFailure {
        if (store.spec().issues() == null || store.spawner().specFault().isPresent()) {
            advanceClaims(store);
            return;
        }
        Claims claims = claims(store);
        DeferredFailure failure = new DeferredFailure();
        Instant now = clock.instant();
        CommentSettings.record(store, now);

        // This comes first, so that a removed label does not withdraw a command that was written after it.
        followRuns(claims, failure);
        if (claims.spec().commands()) {
            failure.attempt(() -> commands.read(claims, now, failure));
        }
        applyStops(claims, failure);
        followUps.read(claims, now, failure);
        applyStops(claims, failure);

        // What people have asked for comes first, then the failed checks and conflicts, and then new issues.
        if (store.mayStartRuns()) {
            // In many repositories, that would be too many writes. A label that is missing is created when it is used.
            if (store.spec().repos() == null) {
                createLabels(claims.spec());
            }
            FaultFinder faults = followUps.faultFinder(claims, now, failure);
            startRequested(claims, faults, failure);
            followUps.startForFaults(claims, faults, now, failure);
            readLabels(claims, faults, failure);
        }
        if (claims.spec().commands()) {
            statusComments.update(claims, failure);
        }
        failure.rethrow();
    }

    /** Starts nothing new. */
    void advanceClaims(SpawnerStore store) throws RunFailure {
        DeferredFailure failure = new DeferredFailure();
        followRuns(claims(store), failure);
        applyStops(claims(store), failure);
        failure.rethrow();
    }

    /** Tells the issues of a deleted spawner that their work has ended. */
    void abandonClaims(SpawnerStore store) throws RunFailure {
        Claims claims = claims(store);
        DeferredFailure failure = new DeferredFailure();
        for (Claim claim : claims.active()) {
            failure.attempt(() -> new ActiveRuns(claims).abandon(claim));
        }
        for (Claim claim : claims.all()) {
            if (claim.wantsRun()) {
                failure.attempt(() -> new WaitingClaims(claims).end(claim, "the AgentSpawner was deleted"));
            }
        }
        failure.rethrow();
    }

    /** Lets people choose the label that starts a run. */
    void offerLabel(SpawnerStore store) throws RunFailure {
        tracker.createMissingLabels(List.of(store.issueSettings().label()));
    }

    private Claims claims(SpawnerStore store) {
        return new Claims(store, tracker, repo, store.issueSettings());
    }

    private static void followRuns(Claims claims, DeferredFailure failure) throws RunFailure {
        RunStarter.deleteOrphanedAgents(claims.store());
        for (Claim claim : claims.active()) {
            failure.attempt(() -> new ActiveRuns(claims).advance(claim));
        }
    }

    private static void applyStops(Claims claims, DeferredFailure failure) throws RunFailure {
        for (Claim claim : claims.all()) {
            String reason = claim.stopReason();
            if (reason != null && claim.hasRun()) {
                claims.store()
                        .agent(claim.agent())
                        .filter(agent -> !agent.hasEnded()
                                && !Boolean.TRUE.equals(agent.getSpec().cancel()))
                        .ifPresent(claims.store()::cancel);
            } else if (reason != null) {
                failure.attempt(() -> new WaitingClaims(claims).withdraw(claim, reason));
            }
        }
    }

    private void createLabels(SpawnerSpec.Issues spec) throws RunFailure {
        List<String> labels = List.of(spec.label(), spec.workingLabel(), spec.blockedLabel());
        if (!labels.equals(createdLabels)) {
            tracker.createMissingLabels(labels);
            createdLabels = labels;
        }
    }

    private static void startRequested(Claims claims, FaultFinder faults, DeferredFailure failure) throws RunFailure {
        for (Claim claim : claims.all()) {
            if (claim.wantsRun() && claims.canStartAnother()) {
                failure.attempt(() -> new WaitingClaims(claims)
                        .startNext(claim, claims.conversationOf(claim), faults.find(claim, true)));
            }
        }
    }

    /** With commands, a label that must wait is accepted at once, so that its issue can show that it is queued. */
    private void readLabels(Claims claims, FaultFinder faults, DeferredFailure failure) throws RunFailure {
        List<IssueTracker.IssueSummary> issues =
                tracker.listLabelled(claims.spec().label());
        labelled.retainOnly(issues);
        ignored.retainOnly(Stream.concat(
                        issues.stream().map(IssueTracker.IssueSummary::number),
                        claims.all().stream().map(Claim::number))
                .collect(toSet()));
        for (IssueTracker.IssueSummary issue : issues) {
            boolean mayAccept = claims.canStartAnother()
                    || (claims.spec().commands() && claims.limits().mayQueue());
            boolean isInProgress = claims.find(issue.number())
                    .filter(claim -> claim.step() != Claim.Step.WATCHING)
                    .isPresent();
            if (mayAccept && !isInProgress) {
                failure.attempt(() -> labelled.startIfApproved(issue, claims, faults));
            }
        }
    }
}
