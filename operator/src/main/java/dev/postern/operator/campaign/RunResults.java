package dev.postern.operator.campaign;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignRepoBuilder;
import dev.postern.forge.RepoDirectory;
import java.util.Optional;

/** How each step of a run changes the state of its repository. */
final class RunResults {

    private static final int MAX_MESSAGE_CHARS = 400;

    private RunResults() {}

    static CampaignRepo requested(CampaignRepo repo, Agent agent) {
        return repo.with()
                .requested(new CampaignRepo.Run(
                        agent.getMetadata().getName(), agent.getSpec().redeliver() != null, waveOf(agent)))
                .agents(repo.agents() + 1)
                .build();
    }

    private static int waveOf(Agent agent) {
        return Optional.ofNullable(agent.getMetadata().getAnnotations().get(Labels.WAVE_ANNOTATION))
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Integer::valueOf)
                .orElse(0);
    }

    static CampaignRepo started(CampaignRepo repo, int presentWave) {
        CampaignRepo.Run run = requireNonNull(repo.requested());
        return repo.with()
                .run(run)
                .wave(run.publishes() ? repo.wave() : presentWave)
                .requested(null)
                .step(CampaignRepo.Step.RUNNING)
                // Without an earlier run, a failure only said why there could be none.
                .failure(repo.run() == null ? null : repo.failure())
                .build();
    }

    static CampaignRepo deleted(CampaignRepo repo) {
        return repo.withStep(CampaignRepo.Step.FAILED)
                .withFailure(failure(Reason.AGENT_DELETED, "the Agent was deleted before its result was known"));
    }

    /** Deleting the Agent of a held change rejects that change. */
    static CampaignRepo heldChangeDeleted(CampaignRepo repo) {
        return repo.with()
                .held(null)
                .step(CampaignRepo.Step.FAILED)
                .failure(failure(Reason.AGENT_DELETED, "the Agent was deleted before its held change was approved"))
                .build();
    }

    /** @param agent as the API server has it, since the cache keeps too little */
    static CampaignRepo ended(CampaignRepo repo, Agent agent) {
        AgentStatus status = agent.getStatus();
        CampaignRepoBuilder next = repo.with().costUsd(Math.rint((repo.costUsd() + status.costUsd()) * 1e9) / 1e9);
        pullRequestOf(status).ifPresent(next::pullRequest);
        if (status.phase() != AgentStatus.Phase.SUCCEEDED) {
            return next.step(CampaignRepo.Step.FAILED)
                    .failure(failure(
                            agent.reason().orElse(Reason.AGENT_FAILED), requireNonNullElse(status.failureReason(), "")))
                    .build();
        }
        Optional<CampaignRepo.HeldChange> held = heldChangeOf(agent);
        return next.step(CampaignRepo.Step.SUCCEEDED)
                .held(held.or(() -> Optional.ofNullable(repo.held()).filter(earlier -> !ends(earlier, agent)))
                        .orElse(null))
                .holds(repo.holds() + (held.isPresent() ? 1 : 0))
                .failure(
                        status.hasFailedCheck()
                                ? failure(Reason.CHECKS_FAILED, "its checks failed, so the pull request is a draft")
                                : null)
                .build();
    }

    /** A run that finds nothing to change leaves the held change as it is. */
    private static boolean ends(CampaignRepo.HeldChange held, Agent succeeded) {
        String redelivered = succeeded.getSpec().redeliver();
        return redelivered == null ? succeeded.getStatus().prUrl() != null : redelivered.equals(held.agent());
    }

    static CampaignRepo.Failure failure(Reason reason, String message) {
        return new CampaignRepo.Failure(reason.value(), Text.truncate(Text.singleLine(message), MAX_MESSAGE_CHARS));
    }

    private static Optional<CampaignRepo.PullRequest> pullRequestOf(AgentStatus status) {
        return Optional.ofNullable(status.prUrl())
                .map(url -> new CampaignRepo.PullRequest(
                        RepoDirectory.PullRequestRef.numberIn(url).orElse(0L), url, CampaignRepo.State.OPEN));
    }

    private static Optional<CampaignRepo.HeldChange> heldChangeOf(Agent agent) {
        DeliveryStatus delivery = agent.getStatus().delivery();
        return Optional.ofNullable(delivery)
                .filter(_ -> agent.getStatus().hasHeldWork())
                .map(DeliveryStatus::undelivered)
                .map(DeliveryStatus.Undelivered::commit)
                .map(commit -> new CampaignRepo.HeldChange(
                        agent.getMetadata().getName(),
                        commit,
                        requireNonNullElse(requireNonNull(delivery).files(), 0),
                        requireNonNullElse(delivery.additions(), 0),
                        requireNonNullElse(delivery.deletions(), 0)));
    }
}
