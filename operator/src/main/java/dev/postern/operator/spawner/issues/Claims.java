package dev.postern.operator.spawner.issues;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.http.TransientFailure;
import dev.postern.operator.spawner.SpawnerStore;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the claims in a spawner's status through their steps. An Agent is created on hold, and is released only after
 * its claim is stored as Working. So the Agent of a Claiming claim has never run, and a Working claim never gets a
 * second Agent.
 */
record Claims(SpawnerStore store, IssueTracker tracker, SpawnerSpec.Issues spec) {
    List<Claim> all() {
        return store.status().issues();
    }

    /** The claims that have a run, and so count towards {@code maxConcurrentRuns}. */
    List<Claim> active() {
        return all().stream()
                .filter(claim -> claim.step() != Claim.Step.WATCHING)
                .toList();
    }

    boolean canStartAnother() {
        return active().size() < spec.maxConcurrentRuns();
    }

    IssueComments comments() {
        return new IssueComments(tracker, store.spawner().getMetadata().getUid(), spec.label());
    }

    void start(Claim claim, AgentSource.Issue issue) throws RunFailure {
        // The cache may not show an orphan of this name yet, and its text may be out of date.
        deleteIfHeld(claim.agent());
        Agent agent = newAgent(store, claim.agent(), issue, claim.branch());
        agent.getMetadata().getAnnotations().put(Labels.HOLD_ANNOTATION, "true");
        store.create(agent);
        save(claim);
        advance(claim);
    }

    /** @param branch the one that an earlier round used, if any */
    static Agent newAgent(SpawnerStore store, String name, AgentSource.Issue issue, @Nullable String branch) {
        Agent agent = store.newAgent(name, issue);
        agent.setSpec(agent.getSpec()
                .withBranch(requireNonNullElse(branch, issue.defaultBranch()))
                .withContinueBranch(true));
        return agent;
    }

    /** A held Agent without a claim was left by a crash or a write conflict, and its issue may have changed since. */
    void deleteOrphanedAgents() {
        Set<String> claimed = all().stream().map(Claim::agent).collect(toSet());
        store.cachedHeldAgents()
                .map(agent -> agent.getMetadata().getName())
                .filter(name -> !claimed.contains(name))
                .forEach(this::deleteIfHeld);
    }

    private void deleteIfHeld(String name) {
        store.agent(name).filter(Agent::isHeld).ifPresent(store::delete);
    }

    /** Takes an active claim as far as the state of its Agent allows. */
    void advance(Claim claim) throws RunFailure {
        if (claim.step() == Claim.Step.CLAIMING) {
            tracker.addLabel(claim.number(), claim.workingLabel());
            if (claim.round() == 0) {
                tracker.removeLabel(claim.number(), spec.label());
            }
            tracker.removeLabel(claim.number(), spec.blockedLabel());
            save(claim.working());
        }
        Agent agent = store.agent(claim.agent()).orElse(null);
        if (agent == null) {
            block(claim, "the Agent was deleted before its run ended");
        } else if (agent.isHeld()) {
            store.release(agent);
        } else if (agent.hasEnded()) {
            finish(claim, agent);
        } else if (!withBranchOf(agent, claim).equals(claim)) {
            save(withBranchOf(agent, claim).working());
        }
    }

    /** Ends an active claim of a deleted spawner, whose Agents the garbage collector is deleting. */
    void abandon(Claim claim) throws RunFailure {
        Optional<Agent> ended = store.agent(claim.agent()).filter(Agent::hasEnded);
        if (ended.isPresent()) {
            finish(claim, ended.get());
        } else {
            block(claim, "the AgentSpawner was deleted, so labels start no run until one is created again");
        }
    }

    private static Claim withBranchOf(Agent agent, Claim claim) {
        return Optional.ofNullable(agent.getStatus())
                .map(AgentStatus::branch)
                .map(claim::onBranch)
                .orElse(claim);
    }

    private void finish(Claim claim, Agent agent) throws RunFailure {
        String url = agent.getStatus().prUrl();
        boolean pullRequestClosed = claim.round() > 0
                && tracker.headCommitIfOpen(claim.pullRequest()).isEmpty();
        if (url == null && !pullRequestClosed) {
            block(claim, requireNonNullElse(agent.getStatus().failureReason(), "the agent committed no change"));
            return;
        }
        tracker.removeLabel(claim.number(), claim.workingLabel());
        if (url != null && !pullRequestClosed && followsUp()) {
            save(withBranchOf(agent, claim).watching(tracker.pullRequestNumber(url)));
        } else {
            remove(claim);
        }
    }

    boolean followsUp() {
        return spec.followUp().checks() || spec.followUp().reviews();
    }

    /** If the forge refuses the comment, as it does on a locked issue, the labels still change and the claim still ends. */
    void block(Claim claim, String reason) throws RunFailure {
        RunFailure refusedComment = null;
        try {
            comments().stopped(claim, reason);
        } catch (TransientFailure e) {
            throw e;
        } catch (RunFailure e) {
            refusedComment = e;
        }
        tracker.addLabel(claim.number(), spec.blockedLabel());
        tracker.removeLabel(claim.number(), claim.workingLabel());
        remove(claim);
        if (refusedComment != null) {
            throw refusedComment;
        }
    }

    void remove(Claim claim) {
        store.updateStatus(status -> status.withIssues(others(claim).toList()));
    }

    private void save(Claim claim) {
        List<Claim> claims = Stream.concat(others(claim), Stream.of(claim)).toList();
        store.updateStatus(status ->
                (claim.step() == Claim.Step.WORKING ? status.withLastAgent(claim.agent()) : status).withIssues(claims));
    }

    private Stream<Claim> others(Claim claim) {
        return all().stream().filter(other -> other.number() != claim.number());
    }
}
