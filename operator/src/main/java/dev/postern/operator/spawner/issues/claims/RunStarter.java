package dev.postern.operator.spawner.issues.claims;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.IssueContext;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.PullRequestFeedback;
import dev.postern.operator.spawner.SpawnerStore;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Starts a claim's next run. The Agent is created on hold, and is released only after its claim is stored as Working. So the
 * Agent of a Claiming claim has never run, and a Working claim never gets a second Agent.
 */
public record RunStarter(Claims claims) {
    /**
     * What a run has to fix that no person asked for.
     *
     * @param ids by which the claim remembers that these have been dealt with
     * @param failedChecks the text of each
     */
    public record Faults(List<String> ids, List<String> failedChecks, boolean conflict) {
        public static final Faults NONE = new Faults(List.of(), List.of(), false);
    }

    /** @param pullRequest the claim's, if it has one that is open */
    public void start(
            Claim waiting,
            Conversation conversation,
            Optional<PullRequestFeedback.OpenPullRequest> pullRequest,
            Faults faults)
            throws RunFailure {
        Claim claim = waiting.nextRun().plusHandled(faults.ids());
        List<Request> taken = conversation.requests(claim.taken());
        if (taken.stream().anyMatch(request -> request.kind() != Request.Kind.REVIEW)) {
            claim = claim.withRenewedAt(claim.round());
        }
        IssueContext context = new IssueContext(
                pullRequest
                        .map(open -> new IssueContext.PullRequest(open.base(), waiting.onForeignPullRequest()))
                        .orElse(null),
                mergeFor(faults, taken),
                conversation.attachments(),
                conversation.turns());
        AgentSource.Issue issue = new AgentSource.Issue(
                claim.number(),
                claims.repo().toString(),
                conversation.title(),
                conversation.body(),
                conversation.url(),
                RunPrompt.feedback(taken, faults.failedChecks()).orElse(null),
                context);
        Agent agent = newAgent(claims.store(), claim.agent(), issue, claim.branch());
        agent.setSpec(agent.getSpec().withMessage(RunPrompt.message(taken).orElse(null)));
        agent.getMetadata().getAnnotations().put(Labels.HOLD_ANNOTATION, "true");
        if (!taken.isEmpty()) {
            agent.getMetadata()
                    .getAnnotations()
                    .put(
                            Labels.STARTED_BY_ANNOTATION,
                            taken.stream().map(Request::author).distinct().collect(joining(", ")));
        }

        // The cache may not show an orphan of this name yet, and its text may be out of date.
        deleteIfHeld(claims.store(), claim.agent());
        claims.store().create(agent);
        claims.save(claim);
        swapLabels(claim);
        claims.store().release(agent);
    }

    private static IssueContext.Merge mergeFor(Faults faults, List<Request> taken) {
        if (!faults.conflict()) {
            return IssueContext.Merge.NONE;
        }
        return taken.isEmpty() && faults.failedChecks().isEmpty() ? IssueContext.Merge.ONLY : IssueContext.Merge.FIRST;
    }

    /** @param branch the one that an earlier round used, if any */
    public static Agent newAgent(SpawnerStore store, String name, AgentSource.Issue issue, @Nullable String branch) {
        Agent agent = store.newAgent(name, issue);
        agent.setSpec(agent.getSpec()
                .withBranch(requireNonNullElse(branch, issue.defaultBranch()))
                .withContinueBranch(true));
        return agent;
    }

    /** Takes a claim from Claiming to Working. */
    Claim swapLabels(Claim claim) throws RunFailure {
        claims.tracker().addLabel(claim.number(), claim.workingLabel());
        if (claim.round() == 0) {
            claims.tracker().removeLabel(claim.number(), claims.spec().label());
        }
        claims.tracker().removeLabel(claim.number(), claims.spec().blockedLabel());
        claims.save(claim.working());
        return claim.working();
    }

    /** A held Agent without a claim was left by a crash or a write conflict, and its issue may have changed since. */
    public static void deleteOrphanedAgents(SpawnerStore store) {
        Set<String> claimed =
                store.status().claims().filter(Claim::hasRun).map(Claim::agent).collect(toSet());
        store.cachedHeldAgents()
                .map(agent -> agent.getMetadata().getName())
                .filter(name -> !claimed.contains(name))
                .forEach(name -> deleteIfHeld(store, name));
    }

    private static void deleteIfHeld(SpawnerStore store, String name) {
        store.agent(name).filter(Agent::awaitsRelease).ifPresent(store::delete);
    }
}
