package dev.postern.operator.campaign;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.postern.client.ClusterCatalog;
import dev.postern.common.RunFailure;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignStatus;
import dev.postern.operator.reconcile.AgentAnnotations;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.reconcile.OptimisticWrites;
import dev.postern.planner.request.CampaignAgents;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one campaign a step further. An Agent is created unreleased, is stored in the ledger, and only then is released. So an Agent that the
 * ledger lacks has never run, and one that it has is never created again.
 */
final class CampaignRunner {

    private static final Duration RETRY_CREATION = Duration.ofSeconds(15);

    private final CampaignContext context;
    private final CampaignLedger ledger;
    private final ForgeSurvey survey;

    /** The uids of the Agents that have been released, as long as the cache does not show that. */
    private final Set<String> released = new HashSet<>();

    private CampaignStatus.@Nullable Counts lastCounts;

    record Outcome(CampaignProgress progress, Duration recheckAfter) {}

    CampaignRunner(CampaignContext context, CampaignLedger ledger) {
        this.context = context;
        this.ledger = ledger;
        this.survey = new ForgeSurvey(context);
    }

    /** @param unrecorded the campaign's Agents whose results are not known to be stored, by name */
    Outcome advance(AgentCampaign campaign, Map<String, Agent> unrecorded) {
        boolean isValid = campaign.specFault().isEmpty();
        if (isValid) {
            survey.takeAnswer(campaign, ledger);
        }
        AgentCollector collector = new AgentCollector(context, campaign, ledger, unrecorded);
        collector.collect();
        Map<String, Agent> agents = new HashMap<>(unrecorded);
        Optional<Health.Failure> notCreated = isValid ? startNext(campaign, agents) : Optional.empty();
        ledger.store();
        List<CampaignRepo> repos = ledger.all();
        release(repos, agents);
        collector.markRecorded();

        CampaignStatus.Counts counts = CampaignStatus.Counts.of(repos);
        if (!counts.equals(lastCounts)) {
            lastCounts = counts;
            survey.noteChange();
        }
        Optional<Health.Failure> failure = campaign.specFault()
                .<Health.Failure>map(fault -> new Health.Permanent(fault.reason(), fault.describe()))
                .or(() -> notCreated)
                .or(survey::failure);
        Duration recheck = isValid ? survey.askIfDue(campaign, repos) : Duration.ofHours(1);
        return new Outcome(
                new CampaignProgress(
                        StartOrder.of(campaign.getSpec(), repos),
                        counts,
                        survey.selection().orElse(null),
                        failure.orElse(null),
                        ledger.sliceCount()),
                notCreated.isPresent() ? Collections.min(List.of(recheck, RETRY_CREATION)) : recheck);
    }

    /** If the API server refuses an Agent, the results must still be stored, since a quota may wait for history to delete those Agents. */
    private Optional<Health.Failure> startNext(AgentCampaign campaign, Map<String, Agent> agents) {
        List<CampaignRepo> selected = survey.selection().stream()
                .flatMap(selection -> selection.usable().stream())
                .flatMap(repo -> ledger.find(repo.id()).stream())
                .toList();
        StartOrder order = StartOrder.of(campaign.getSpec(), ledger.all());
        try {
            for (CampaignRepo repo : order.next(selected)) {
                Agent wanted = new CampaignAgents(campaign).run(repo);
                if (repo.requested() != null && !deleteIfOutdated(repo.requested(), wanted)) {
                    ledger.put(RunResults.started(repo, order.wave()));
                } else {
                    create(wanted).ifPresent(agent -> {
                        agents.put(agent.getMetadata().getName(), agent);
                        ledger.put(RunResults.started(RunResults.requested(repo, agent), order.wave()));
                    });
                }
            }
            return Optional.empty();
        } catch (KubernetesClientException e) {
            return Optional.of(new Health.Transient(
                    Reason.OPERATOR_ERROR,
                    "could not create an Agent: "
                            + (e.getStatus() == null
                                    ? RunFailure.describe(e)
                                    : e.getStatus().getMessage())));
        }
    }

    /**
     * A retry may wait for hours, and must then follow the present spec, above all its {@code approval}. The waiting Agent goes before the other is
     * created, so that a crash never leaves both.
     *
     * @param wanted gets the annotations of the deleted Agent
     */
    private boolean deleteIfOutdated(CampaignRepo.Run requested, Agent wanted) {
        Optional<Agent> outdated = requested.publishes()
                ? Optional.empty()
                : new ClusterCatalog(context.client(), wanted.getMetadata().getNamespace())
                        .agent(requested.agent())
                        .filter(waiting -> !waiting.getSpec().equals(wanted.getSpec()) && !waiting.hasEnded());
        outdated.ifPresent(waiting -> {
            context.client().resource(waiting).delete();
            Stream.of(Labels.STARTED_BY_ANNOTATION, Labels.WAVE_ANNOTATION)
                    .forEach(name -> wanted.getMetadata()
                            .getAnnotations()
                            .compute(
                                    name,
                                    (_, _) -> waiting.getMetadata()
                                            .getAnnotations()
                                            .get(name)));
        });
        return outdated.isPresent();
    }

    /** Returns empty if a crash has left an Agent of that name. Its deletion causes another reconcile. */
    private Optional<Agent> create(Agent agent) {
        return OptimisticWrites.create(context.client(), agent).map(metadata -> {
            agent.setMetadata(metadata);
            return agent;
        });
    }

    private void release(List<CampaignRepo> repos, Map<String, Agent> agents) {
        List<Agent> waiting = repos.stream()
                .filter(repo -> repo.step() == CampaignRepo.Step.RUNNING)
                .flatMap(repo ->
                        Stream.ofNullable(agents.get(requireNonNull(repo.run()).agent())))
                .filter(Agent::awaitsRelease)
                .toList();
        released.retainAll(
                waiting.stream().map(agent -> agent.getMetadata().getUid()).collect(toSet()));
        waiting.stream()
                .filter(agent -> released.add(agent.getMetadata().getUid()))
                .forEach(new AgentAnnotations(context.client())::release);
    }
}
