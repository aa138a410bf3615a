package dev.postern.operator.spawner.issues;

import dev.postern.common.RunFailure;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.PullRequestFeedback.OpenPullRequest;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.Conversation;
import dev.postern.operator.spawner.issues.claims.DeferredFailure;
import dev.postern.operator.spawner.issues.claims.Request;
import dev.postern.operator.spawner.issues.claims.RunFinisher;
import dev.postern.operator.spawner.issues.claims.RunStarter;
import dev.postern.operator.spawner.issues.claims.StatusText;
import java.util.List;
import java.util.Optional;

/** Decides what becomes of a claim without a run: it ends, it is blocked, or its next run starts. */
record WaitingClaims(Claims claims) {
    /** Starts a run for what is pending and for these faults, after a fresh look at the issue and the pull request. */
    void startNext(Claim waiting, Conversation conversation, RunStarter.Faults faults) throws RunFailure {
        List<Request> pending = conversation.requests(waiting.pending());
        if (endIfUnwanted(waiting, conversation)) {
            return;
        }
        Optional<OpenPullRequest> pullRequest = waiting.pullRequest() == 0
                ? Optional.empty()
                : claims.tracker().pullRequests().findOpen(waiting.pullRequest());
        Claim claim = waiting;
        if (waiting.pullRequest() != 0 && pullRequest.isEmpty()) {
            // What was asked on the issue itself leads to a new pull request.
            List<String> onIssue = pending.stream()
                    .filter(request -> request.place() != waiting.pullRequest())
                    .map(Request::id)
                    .toList();
            if (onIssue.isEmpty()) {
                end(waiting, "the pull request was closed");
                return;
            }
            claim = waiting.withPullRequest(0).withBranch(null).withPending(onIssue);
        }
        start(claim, conversation, pullRequest, pullRequest.isEmpty() ? RunStarter.Faults.NONE : faults);
    }

    /** Returns whether it has ended or withdrawn the claim. */
    boolean endIfUnwanted(Claim waiting, Conversation conversation) throws RunFailure {
        List<Request> pending = conversation.requests(waiting.pending());
        Optional<IssueTracker.IssueState> issue =
                claims.tracker().state(waiting.number()).filter(IssueTracker.IssueState::open);
        String label = claims.spec().label();
        if (issue.isEmpty()) {
            end(waiting, waiting.onForeignPullRequest() ? "the pull request was closed" : StatusText.ISSUE_CLOSED);
        } else if (pending.size() < waiting.pending().size()) {
            withdraw(waiting, "someone has deleted the ConfigMap that held the instructions");
        } else if (!pending.isEmpty()
                && pending.stream().allMatch(request -> request.kind() == Request.Kind.LABEL)
                && !issue.get().has(label)) {
            withdraw(waiting, "the label `" + label + "` was removed");
        } else {
            return false;
        }
        return true;
    }

    private void start(
            Claim claim, Conversation conversation, Optional<OpenPullRequest> pullRequest, RunStarter.Faults faults)
            throws RunFailure {
        boolean renewed = claim.step() == Claim.Step.QUEUED
                || conversation.requests(claim.pending()).stream()
                        .anyMatch(request -> request.kind() != Request.Kind.REVIEW);
        int maxRounds = claims.spec().followUp().maxRounds();
        if (renewed || claim.round() - claim.renewedAt() < maxRounds) {
            new RunStarter(claims).start(claim, conversation, pullRequest, faults);
        } else {
            new RunFinisher(claims)
                    .block(
                            claim.withOutOfRounds(true),
                            "the pull request has new feedback, but the AgentSpawner's issues.followUp.maxRounds of "
                                    + maxRounds + " has been reached");
        }
    }

    /** The label goes too, since it would otherwise start the run again. */
    void withdraw(Claim claim, String reason) throws RunFailure {
        DeferredFailure refused = showStopped(claim, reason);
        if (claim.step() == Claim.Step.QUEUED) {
            claims.tracker().removeLabel(claim.number(), claims.spec().label());
        }
        if (claim.step() == Claim.Step.QUEUED
                && claim.pullRequest() == 0
                && claims.conversationOf(claim).turns().isEmpty()) {
            claims.remove(claim);
        } else {
            claims.save(claim.watching().withPending(List.of()));
        }
        refused.rethrow();
    }

    void end(Claim claim, String reason) throws RunFailure {
        DeferredFailure refused = claim.pending().isEmpty() ? new DeferredFailure() : showStopped(claim, reason);
        claims.remove(claim);
        refused.rethrow();
    }

    /** The comment of a run that was stopped or has failed stays, because it may name kept work. */
    void endWatch(Claim claim) throws RunFailure {
        DeferredFailure refused = new DeferredFailure();
        if (claims.spec().commands() && !claim.paused()) {
            refused.attempt(() -> claims.comments()
                    .showStatus(
                            claim.number(),
                            StatusText.closed(
                                    claim, claims.conversationOf(claim).costUsd())));
        }
        claims.remove(claim);
        refused.rethrow();
    }

    private DeferredFailure showStopped(Claim claim, String reason) throws RunFailure {
        DeferredFailure refused = new DeferredFailure();
        if (claims.spec().commands()) {
            refused.attempt(() -> claims.comments().showStatus(claim.number(), StatusText.withdrawn(claim, reason)));
        }
        return refused;
    }
}
