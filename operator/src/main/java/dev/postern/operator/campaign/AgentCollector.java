package dev.postern.operator.campaign;

import static java.util.Objects.requireNonNull;

import dev.postern.client.ClusterCatalog;
import dev.postern.common.text.Json;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.reconcile.AgentAnnotations;
import dev.postern.operator.reconcile.OptimisticWrites;
import dev.postern.planner.metadata.OwnerReferences;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Takes what the campaign's Agents have done into its ledger, for one reconcile. That includes the Agents that people have created to retry or
 * approve. A repository has one Agent at a time, and any other waits.
 */
final class AgentCollector {

    private final KubernetesClient client;
    private final InformerStore<Agent> cache;
    private final AgentCampaign campaign;
    private final CampaignLedger ledger;
    private final Map<String, Agent> unrecorded;
    private final AgentAnnotations annotations;

    /** What may be done only once the ledger is stored. */
    private final List<Runnable> afterStoring = new ArrayList<>();

    /**
     * The ids of the repositories whose last Agent is not marked as recorded yet. They take no other Agent, because the unmarked one would then
     * look like a new request.
     */
    private final Set<String> unmarked = new HashSet<>();

    /** @param unrecorded by name, from the cache */
    AgentCollector(
            CampaignContext context, AgentCampaign campaign, CampaignLedger ledger, Map<String, Agent> unrecorded) {
        this.client = context.client();
        this.cache = context.caches().agents();
        this.campaign = campaign;
        this.ledger = ledger;
        this.unrecorded = unrecorded;
        this.annotations = new AgentAnnotations(client);
    }

    void collect() {
        Set<String> known = new HashSet<>();
        for (CampaignRepo repo : ledger.all()) {
            CampaignRepo.Run run = repo.run();
            if (run != null && (repo.step() == CampaignRepo.Step.RUNNING || unrecorded.containsKey(run.agent()))) {
                known.add(run.agent());
                followRun(repo, run);
            }
            CampaignRepo.Run requested = repo.requested();
            if (requested != null) {
                known.add(requested.agent());
                followRequest(repo, requested);
            }
            if (!repo.isBusy() && repo.held() != null && isDeleted(repo.held().agent())) {
                ledger.put(RunResults.heldChangeDeleted(repo));
            }
        }
        unrecorded.values().stream()
                .filter(agent -> !known.contains(agent.getMetadata().getName()))
                .forEach(this::adopt);
    }

    /** Call this when the ledger is stored. */
    void markRecorded() {
        afterStoring.forEach(Runnable::run);
    }

    private void followRun(CampaignRepo repo, CampaignRepo.Run run) {
        Optional<Agent> agent = cachedOrLive(run.agent());
        if (repo.step() != CampaignRepo.Step.RUNNING) {
            agent.ifPresent(ended -> markLater(repo, ended));
        } else if (agent.filter(found -> !found.hasEnded()).isEmpty()) {
            agent.flatMap(_ -> live(run.agent()))
                    .ifPresentOrElse(whole -> recordEnd(repo, whole), () -> ledger.put(RunResults.deleted(repo)));
        }
    }

    private void recordEnd(CampaignRepo repo, Agent whole) {
        CampaignRepo ended = RunResults.ended(repo, whole);
        CampaignRepo.HeldChange replaced = repo.held();
        ledger.put(ended);
        if (replaced != null && !replaced.equals(ended.held())) {
            afterStoring.add(() -> live(replaced.agent()).ifPresent(held -> annotations.endHold(held, whole)));
        }
        markLater(repo, whole);
    }

    /** A request that is cancelled or deleted before its turn leaves the repository as it was. */
    private void followRequest(CampaignRepo repo, CampaignRepo.Run requested) {
        Optional<Agent> agent = cachedOrLive(requested.agent());
        if (agent.isPresent() && !agent.get().awaitsRelease()) {
            start(repo, agent.get());
        } else if (agent.isEmpty() || agent.get().hasEnded() || (repo.dropped() && !requested.publishes())) {
            agent.ifPresent(withdrawn -> client.resource(withdrawn).delete());
            ledger.put(repo.withRequested(null));
        }
    }

    private void adopt(Agent cached) {
        if (repoOf(cached)
                .filter(repo -> repo.isBusy() || unmarked.contains(repo.id()))
                .isPresent()) {
            return;
        }
        Agent agent = live(cached.getMetadata().getName())
                .filter(found ->
                        !UnrecordedAgents.isRecorded(found) && !(found.awaitsRelease() && found.isMarkedForDeletion()))
                .orElse(null);
        if (agent == null) {
            return;
        }
        CampaignRepo repo = repoOf(agent).orElse(null);
        if (agent.awaitsRelease() && (repo == null || repo.run() == null || agent.hasEnded())) {
            // It has never run. A first run was left by a crash, and its parameters may be out of date.
            client.resource(agent).lockResourceVersion().delete();
        } else if (repo == null) {
            afterStoring.add(() -> annotations.set(agent, Labels.RECORDED_ANNOTATION, "true"));
        } else if (!repo.isBusy() && !unmarked.contains(repo.id())) {
            own(agent);
            ledger.put(RunResults.requested(repo, agent));
            if (!agent.awaitsRelease()) {
                start(ledger.find(repo.id()).orElseThrow(), agent);
            }
        }
    }

    /** For an Agent that does not wait for the campaign, such as one of {@code kubectl agent redeliver}. */
    private void start(CampaignRepo requested, Agent agent) {
        CampaignRepo started = RunResults.started(requested, CampaignRepo.presentWave(ledger.all()));
        ledger.put(started);
        if (agent.hasEnded()) {
            followRun(started, requireNonNull(started.run()));
        }
    }

    /** Deleting the campaign then stops this run too. */
    private void own(Agent agent) {
        if (agent.getMetadata().getOwnerReferences().isEmpty()) {
            OptimisticWrites.mergePatch(
                    client,
                    agent,
                    Json.MAPPER.valueToTree(Map.of(
                            "metadata",
                            Map.of(
                                    "uid",
                                    agent.getMetadata().getUid(),
                                    "ownerReferences",
                                    List.of(OwnerReferences.controlledBy(campaign))))));
        }
    }

    private void markLater(CampaignRepo repo, Agent agent) {
        unmarked.add(repo.id());
        afterStoring.add(() -> annotations.set(agent, Labels.RECORDED_ANNOTATION, "true"));
    }

    private Optional<CampaignRepo> repoOf(Agent agent) {
        AgentSpec spec = agent.getSpec();
        String earlier = spec.redeliver() == null ? spec.continues() : spec.redeliver();
        return AgentSource.Campaign.read(agent)
                .map(AgentSource.Campaign::repositoryId)
                .flatMap(ledger::find)
                .or(() -> ledger.all().stream()
                        .filter(repo -> (!repo.dropped() && repo.name().equalsIgnoreCase(spec.repo()))
                                || (repo.run() != null && repo.run().agent().equals(earlier))
                                || (repo.held() != null && repo.held().agent().equals(earlier)))
                        .findFirst());
    }

    private boolean isDeleted(String agent) {
        return cache.find(campaign.getMetadata().getNamespace(), agent).isEmpty()
                && live(agent).isEmpty();
    }

    /** The cache may not show an Agent that was only just created. */
    private Optional<Agent> cachedOrLive(String name) {
        return Optional.ofNullable(unrecorded.get(name)).or(() -> live(name));
    }

    private Optional<Agent> live(String name) {
        return new ClusterCatalog(client, campaign.getMetadata().getNamespace()).agent(name);
    }
}
