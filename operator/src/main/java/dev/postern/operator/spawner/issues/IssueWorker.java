package dev.postern.operator.spawner.issues;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.forge.IssueTracker;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.protocol.plan.RepoName;
import java.util.List;
import java.util.stream.Stream;

/** Works through the issues of one repository. It remembers things between polls only to save requests. */
final class IssueWorker {
    private final IssueTracker tracker;
    private final RepoName repo;
    private final IgnoredRequests ignored;
    private final LabelledIssues labelled;
    private List<String> createdLabels = List.of();

    IssueWorker(IssueTracker tracker, RepoName repo) {
        this.tracker = tracker;
        this.repo = repo;
        this.ignored = new IgnoredRequests(repo);
        this.labelled = new LabelledIssues(tracker, repo, ignored);
    }

    /** Advances the existing claims, and then starts follow-ups and new issues if the spawner allows it. */
    void poll(SpawnerStore store) throws RunFailure {
        Claims claims = claims(store);
        DeferredFailure failure = new DeferredFailure();
        advance(claims, failure);
        if (store.mayStartRuns() && store.spec().issues() != null) {
            createLabels(claims.spec());
            startFollowUps(claims, failure);
            startLabelledIssues(claims, failure);
        }
        failure.rethrow();
    }

    /** Starts nothing new. */
    void advanceClaims(SpawnerStore store) throws RunFailure {
        DeferredFailure failure = new DeferredFailure();
        advance(claims(store), failure);
        failure.rethrow();
    }

    /** Tells the issues of a deleted spawner that their work has ended. */
    void abandonClaims(SpawnerStore store) throws RunFailure {
        Claims claims = claims(store);
        DeferredFailure failure = new DeferredFailure();
        for (Claim claim : claims.active()) {
            failure.attempt(() -> claims.abandon(claim));
        }
        failure.rethrow();
    }

    /** The defaults apply once {@code issues} has been removed from the spec. */
    static SpawnerSpec.Issues settings(SpawnerStore store) {
        return requireNonNullElse(store.spec().issues(), SpawnerSpec.Issues.DEFAULTS);
    }

    private Claims claims(SpawnerStore store) {
        return new Claims(store, tracker, settings(store));
    }

    private static void advance(Claims claims, DeferredFailure failure) throws RunFailure {
        claims.deleteOrphanedAgents();
        for (Claim claim : claims.active()) {
            failure.attempt(() -> claims.advance(claim));
        }
    }

    private void createLabels(SpawnerSpec.Issues spec) throws RunFailure {
        List<String> labels = List.of(spec.label(), spec.workingLabel(), spec.blockedLabel());
        if (!labels.equals(createdLabels)) {
            tracker.createMissingLabels(labels);
            createdLabels = labels;
        }
    }

    private void startFollowUps(Claims claims, DeferredFailure failure) throws RunFailure {
        FollowUps followUps = new FollowUps(claims, repo, ignored);
        for (Claim claim : claims.all()) {
            if (claim.step() == Claim.Step.WATCHING && claims.canStartAnother()) {
                failure.attempt(() -> followUps.startIfThereIsFeedback(claim, failure));
            }
        }
    }

    private void startLabelledIssues(Claims claims, DeferredFailure failure) throws RunFailure {
        List<IssueTracker.IssueSummary> issues =
                tracker.listLabelled(claims.spec().label());
        labelled.retainOnly(issues);
        ignored.retainOnly(Stream.concat(
                        issues.stream().map(IssueTracker.IssueSummary::number),
                        claims.all().stream().map(Claim::number))
                .collect(toSet()));
        for (IssueTracker.IssueSummary issue : issues) {
            if (claims.canStartAnother()
                    && claims.active().stream().noneMatch(claim -> claim.number() == issue.number())) {
                failure.attempt(() -> labelled.startIfApproved(issue, claims));
            }
        }
    }
}
