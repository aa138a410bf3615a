package dev.postern.operator.spawner.issues.claims;

import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.IssueContext;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.RepoDirectory.PullRequestRef;
import dev.postern.planner.request.EarlierTurns;
import java.util.List;

/**
 * Reports the end of a run on the forge, and then lets its claim wait or removes it. If the forge refuses a comment, as it does on
 * a locked issue, the other steps still happen.
 */
public record RunFinisher(Claims claims) {
    void finish(Claim claim, Agent agent) throws RunFailure {
        Conversation before = claims.conversationOf(claim);
        List<Request> taken = before.requests(claim.taken());
        boolean onlyMerges = AgentSource.of(agent) instanceof AgentSource.Issue issue
                && issue.context().merge() == IssueContext.Merge.ONLY;
        RunOutcome outcome = RunOutcome.of(
                agent, claim.stopReason(), onlyMerges || !toAnswer(taken).isEmpty());
        Claim ended = switch (outcome.kind()) {
            case DELIVERED ->
                claim.withPullRequest(PullRequestRef.numberIn(outcome.detail()).orElse(claim.pullRequest()));
            // A merge without a conflict has called no model, so it uses up no round.
            case UNCHANGED -> claim.withRenewedAt(claim.renewedAt() + (onlyMerges ? 1 : 0));
            case QUESTION, STOPPED, FAILED -> undelivered(claim);
        };
        conclude(
                ended,
                before.after(claim, asked -> EarlierTurns.ofEnded(asked, agent, agent), outcome.costUsd()),
                outcome,
                claim.pullRequest() != 0);
    }

    void finishWithoutAgent(Claim claim, String reason) throws RunFailure {
        conclude(
                undelivered(claim),
                claims.conversationOf(claim).after(claim, asked -> EarlierTurns.ofFailed(asked, reason), 0),
                RunOutcome.failed(reason),
                claim.pullRequest() != 0);
    }

    /** The failed checks and the conflict remain, and go to the next run that a person starts. */
    private static Claim undelivered(Claim claim) {
        return claim.withPaused(true).withHandled(claim.handledReviews());
    }

    /** Blocks an issue that has no run, until a person gives a command or adds the label. */
    public void block(Claim claim, String reason) throws RunFailure {
        conclude(claim.withPaused(true), claims.conversationOf(claim), RunOutcome.failed(reason), true);
    }

    private void conclude(Claim claim, Conversation conversation, RunOutcome outcome, boolean hadPullRequest)
            throws RunFailure {
        IssueTracker tracker = claims.tracker();
        boolean pullRequestClosed = hadPullRequest
                && tracker.pullRequests().findOpen(claim.pullRequest()).isEmpty();
        boolean blocks = outcome.blocksIssue() && !pullRequestClosed;
        List<Request> taken = toAnswer(conversation.requests(claim.taken()));

        DeferredFailure refused = new DeferredFailure();
        refused.attempt(() -> claims.comments().reply(claim, taken, outcome));
        if (claims.spec().commands()) {
            refused.attempt(() -> claims.comments()
                    .showStatusOfRun(claim, StatusText.ended(claim, outcome, conversation.costUsd(), claims.spec())));
        } else if (blocks || outcome.kind() == RunOutcome.Kind.STOPPED) {
            refused.attempt(() -> claims.comments().stopped(claim, outcome));
        }
        if (blocks) {
            tracker.addLabel(claim.number(), claims.spec().blockedLabel());
        }
        tracker.removeLabel(claim.number(), claim.workingLabel());

        boolean goesOn =
                claims.spec().commands() || (claims.spec().watches() && claim.pullRequest() != 0 && !pullRequestClosed);
        if (goesOn) {
            claims.save(claim.number(), conversation);
            claims.save(claim.watching());
        } else {
            claims.remove(claim);
        }
        refused.rethrow();
    }

    private List<Request> toAnswer(List<Request> taken) {
        return taken.stream()
                .filter(request -> claims.spec().replies() && request.kind() != Request.Kind.LABEL)
                .toList();
    }
}
