package dev.postern.operator.spawner.issues.claims;

import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.IssueTracker;
import java.util.Optional;

/** Follows the claims that have a run, and notices when people no longer want it. */
public record ActiveRuns(Claims claims) {
    /** Takes the claim as far as the state of its Agent allows. */
    public void advance(Claim stored) throws RunFailure {
        Claim claim = stored.step() == Claim.Step.CLAIMING ? new RunStarter(claims).swapLabels(stored) : stored;
        Agent agent = claims.store().agent(claim.agent()).orElse(null);
        if (agent == null) {
            new RunFinisher(claims).finishWithoutAgent(claim, "the Agent was deleted before its run ended");
            return;
        }
        String branch =
                Optional.ofNullable(agent.getStatus()).map(AgentStatus::branch).orElse(claim.branch());
        Claim current = claim.withBranch(branch);
        if (agent.hasEnded()) {
            new RunFinisher(claims).finish(current, agent);
            return;
        }
        if (current.stopReason() == null) {
            current = reasonToStop(current).map(current::stopped).orElse(current);
        }
        if (!current.equals(claim)) {
            claims.save(current);
        }
        if (agent.awaitsRelease()) {
            claims.store().release(agent);
        }
    }

    /** A forge may not show a label that was only just added, so a missing one counts only with the event of its removal. */
    private Optional<String> reasonToStop(Claim claim) throws RunFailure {
        IssueTracker tracker = claims.tracker();
        if (claim.pullRequest() != 0
                && tracker.pullRequests().findOpen(claim.pullRequest()).isEmpty()) {
            return Optional.of("the pull request was closed");
        }
        Optional<IssueTracker.IssueState> issue = tracker.state(claim.number()).filter(IssueTracker.IssueState::open);
        if (issue.isEmpty()) {
            return Optional.of(StatusText.ISSUE_CLOSED);
        }
        return !issue.get().has(claim.workingLabel()) && tracker.wasUnlabelled(claim.number(), claim.workingLabel())
                ? Optional.of("the label `" + claim.workingLabel() + "` was removed")
                : Optional.empty();
    }

    /** Ends the claim of a deleted spawner, whose Agents the garbage collector is deleting. */
    public void abandon(Claim claim) throws RunFailure {
        Optional<Agent> ended = claims.store().agent(claim.agent()).filter(Agent::hasEnded);
        if (ended.isPresent()) {
            new RunFinisher(claims).finish(claim, ended.get());
        } else {
            new RunFinisher(claims)
                    .finishWithoutAgent(
                            claim, "the AgentSpawner was deleted, so labels start no run until one is created again");
        }
    }
}
