package dev.postern.operator.spawner;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentSource;
import dev.postern.crds.AgentStatus;
import dev.postern.crds.Claim;
import dev.postern.crds.Labels;
import dev.postern.crds.SpawnerSpec;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.http.TransientFailure;
import dev.postern.planner.metadata.ObjectNames;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Takes each claim from its labelling to its end. An Agent is created on hold, and released only once the claim
 * says Working. So a claim that is Claiming has never run, and one that is Working is never started again.
 */
record Claims(SpawnerStore desk, IssueTracker tracker, SpawnerSpec.Issues spec) {
    List<Claim> all() {
        return desk.status().issues();
    }

    boolean hasRoom() {
        return all().stream()
                        .filter(claim -> claim.step() != Claim.Step.WATCHING)
                        .count()
                < spec.maxConcurrentRuns();
    }

    void start(Claim claim, AgentSource.Issue issue) throws RunFailure {
        Agent agent = desk.draft(claim.agent(), issue, requireNonNullElse(claim.branch(), issue.defaultBranch()));
        agent.getMetadata().getAnnotations().put(Labels.HOLD_ANNOTATION, "true");
        desk.create(agent);
        save(claim);
        advance(claim);
    }

    /** An Agent that is on hold and has no claim was left by a crash, and its issue may have changed since. */
    void removeOrphans() {
        desk.agents().stream()
                .filter(agent -> agent.isHeld()
                        && all().stream()
                                .noneMatch(claim ->
                                        claim.agent().equals(agent.getMetadata().getName())))
                .forEach(desk::delete);
    }

    void advance(Claim claim) throws RunFailure {
        if (claim.step() == Claim.Step.WATCHING) {
            return;
        }
        if (claim.step() == Claim.Step.CLAIMING) {
            tracker.addLabel(claim.number(), claim.workingLabel());
            if (claim.round() == 0) {
                tracker.removeLabel(claim.number(), spec.label());
            }
            tracker.removeLabel(claim.number(), spec.blockedLabel());
            save(claim.working());
        }
        Optional<Agent> agent = desk.agent(claim.agent());
        if (agent.isEmpty()) {
            block(claim, "the Agent was deleted before it had ended");
        } else if (agent.get().isHeld()) {
            desk.release(agent.get());
        } else if (agent.get().hasEnded()) {
            finish(withBranchOf(agent.get(), claim), agent.get().getStatus());
        } else if (!withBranchOf(agent.get(), claim).equals(claim)) {
            save(withBranchOf(agent.get(), claim).working());
        }
    }

    private static Claim withBranchOf(Agent agent, Claim claim) {
        return Optional.ofNullable(agent.getStatus())
                .map(AgentStatus::branch)
                .map(claim::onBranch)
                .orElse(claim);
    }

    private void finish(Claim claim, AgentStatus ending) throws RunFailure {
        String url = ending.prUrl();
        boolean closed = claim.round() > 0
                && tracker.headCommitIfOpen(claim.pullRequest()).isEmpty();
        if (url == null && !closed) {
            block(claim, requireNonNullElse(ending.failureReason(), "the agent committed no change"));
            return;
        }
        tracker.removeLabel(claim.number(), claim.workingLabel());
        if (url != null
                && !closed
                && (spec.followUp().checks() || spec.followUp().reviews())) {
            save(claim.watching(tracker.pullRequestNumber(url)));
        } else {
            drop(claim);
        }
    }

    /** An issue that takes no comment, such as a locked one, still gets its labels and frees its place. */
    void block(Claim claim, String reason) throws RunFailure {
        RunFailure unsaid = null;
        try {
            say(
                    claim.number(),
                    claim.agent(),
                    "Postern has stopped work on this issue. The Agent was `" + claim.agent() + "`.\n\n"
                            + ForgeTextEscaper.block(new SecretMasker().apply(reason), 2000)
                            + "\nTo try again, add the label `"
                            + spec.label() + "`.");
        } catch (TransientFailure e) {
            throw e;
        } catch (RunFailure e) {
            unsaid = e;
        }
        tracker.addLabel(claim.number(), spec.blockedLabel());
        tracker.removeLabel(claim.number(), claim.workingLabel());
        drop(claim);
        if (unsaid != null) {
            throw unsaid;
        }
    }

    /** The key takes in the spawner's uid, so that no one can post it first and silence us. */
    void say(long issue, String occasion, String text) throws RunFailure {
        tracker.commentOnce(
                issue,
                ObjectNames.hash(desk.spawner().getMetadata().getUid() + occasion)
                        .substring(0, 16),
                text);
    }

    void drop(Claim claim) {
        desk.update(status -> status.withIssues(others(claim).toList()));
    }

    private void save(Claim claim) {
        List<Claim> claims = Stream.concat(others(claim), Stream.of(claim)).toList();
        desk.update(status ->
                (claim.step() == Claim.Step.WORKING ? status.withLastAgent(claim.agent()) : status).withIssues(claims));
    }

    private Stream<Claim> others(Claim claim) {
        return all().stream().filter(other -> other.number() != claim.number());
    }
}
