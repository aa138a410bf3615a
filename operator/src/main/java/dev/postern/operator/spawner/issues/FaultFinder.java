package dev.postern.operator.spawner.issues;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Globs;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.forge.PullRequestFeedback;
import dev.postern.forge.PullRequestFeedback.Checks;
import dev.postern.forge.PullRequestFeedback.FailedCheck;
import dev.postern.forge.PullRequestFeedback.OpenPullRequest;
import dev.postern.forge.http.Retries;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.DeferredFailure;
import dev.postern.operator.spawner.issues.claims.RunStarter;
import dev.postern.planner.metadata.ObjectNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the failed checks and the conflicts that call for a follow-up. An instance serves one poll. */
final class FaultFinder {
    /** One push to the base concerns every pull request, and their answers use up the credential's quota. */
    private static final int MAX_MERGE_QUESTIONS = 20;

    private final PullRequestFeedback pullRequests;
    private final SpawnerSpec.FollowUp wanted;
    private final Map<Long, Watch> watches;
    private final Instant now;
    private final DeferredFailure failure;
    private final Map<String, Optional<String>> baseTips = new HashMap<>();
    private int mergeQuestions;

    /**
     * @param watches by the number of the issue
     * @param failure takes the failure of a source of checks, so that the other sources still count
     */
    FaultFinder(Claims claims, Map<Long, Watch> watches, Instant now, DeferredFailure failure) {
        this.pullRequests = claims.tracker().pullRequests();
        this.wanted = claims.spec().followUp();
        this.watches = watches;
        this.now = now;
        this.failure = failure;
    }

    /** Returns the open pull request whose faults the spawner fixes for this claim. */
    Optional<OpenPullRequest> pullRequestOf(Claim claim) {
        return Optional.ofNullable(watches.get(claim.number()))
                .filter(_ -> claim.pullRequest() != 0 && !claim.onForeignPullRequest())
                .flatMap(Watch::pullRequest);
    }

    RunStarter.Faults find(Claim claim, boolean readChecks) throws RunFailure {
        OpenPullRequest pullRequest = pullRequestOf(claim).orElse(null);
        if (pullRequest == null) {
            return RunStarter.Faults.NONE;
        }
        Watch watch = requireNonNull(watches.get(claim.number()));
        List<String> ids = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        // A forge may still report the old head for a moment after a follow-up has pushed.
        if (claim.handled().contains(pullRequest.headCommit())) {
            watch.checksRead(false, now);
        } else if (wanted.checks() && readChecks) {
            for (FailedCheck check : failedChecks(pullRequest, watch)) {
                ids.addAll(List.of(pullRequest.headCommit(), check.id()));
                texts.add(check.text().run());
            }
        }
        Optional<String> conflict = wanted.conflicts() ? newConflict(claim, pullRequest, watch) : Optional.empty();
        conflict.ifPresent(ids::add);
        return new RunStarter.Faults(ids, texts, conflict.isPresent());
    }

    private List<FailedCheck> failedChecks(OpenPullRequest pullRequest, Watch watch) throws RunFailure {
        Checks ofHead = checksOf(pullRequest.headCommit());
        Optional<String> baseTip = ofHead.failed().isEmpty() ? Optional.empty() : baseTip(pullRequest.base());
        Checks ofBase = baseTip.isPresent() ? checksOf(baseTip.get()) : new Checks(List.of(), List.of());
        boolean running = !ofHead.running().isEmpty()
                || ofHead.failed().stream().map(FailedCheck::name).anyMatch(ofBase.running()::contains);
        if (watch.checksRead(running, now)) {
            return List.of();
        }
        Set<String> failsOnBase =
                ofBase.failed().stream().map(FailedCheck::name).collect(toSet());
        return ofHead.failed().stream()
                .filter(check -> !failsOnBase.contains(check.name()))
                .toList();
    }

    private Checks checksOf(String commit) throws RunFailure {
        List<Checks> read = new ArrayList<>();
        for (Retries.Step<Checks> source : pullRequests.checks(commit)) {
            failure.attempt(() -> read.add(source.run()));
        }
        Predicate<String> counts = name -> !Globs.anyMatches(wanted.ignoreChecks(), name);
        return new Checks(
                read.stream()
                        .flatMap(checks -> checks.failed().stream())
                        .filter(check -> counts.test(check.name()))
                        .toList(),
                read.stream()
                        .flatMap(checks -> checks.running().stream())
                        .filter(counts)
                        .toList());
    }

    /** Returns the conflict's id. */
    private Optional<String> newConflict(Claim claim, OpenPullRequest pullRequest, Watch watch) throws RunFailure {
        Optional<String> id = baseTip(pullRequest.base())
                .map(base -> "conflict-"
                        + ObjectNames.hash(pullRequest.headCommit() + base).substring(0, 12))
                .filter(tips -> !claim.handled().contains(tips) && watch.mayConflict(tips, now));
        if (id.isEmpty() || mergeQuestions == MAX_MERGE_QUESTIONS) {
            return Optional.empty();
        }
        mergeQuestions++;
        return watch.mergeabilityRead(pullRequests.mergeability(claim.pullRequest()), now) ? id : Optional.empty();
    }

    private Optional<String> baseTip(String branch) throws RunFailure {
        if (!baseTips.containsKey(branch)) {
            baseTips.put(branch, pullRequests.branchTip(branch));
        }
        return requireNonNull(baseTips.get(branch));
    }
}
