package dev.postern.operator.agent;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.postern.client.OperatorConfig;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpawner;
import dev.postern.crds.AgentStatus;
import dev.postern.crds.Station;
import dev.postern.crds.StationSpec;
import dev.postern.operator.cache.GitOpsOwnership;
import dev.postern.operator.cache.InformerStore;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes the finished Agents that are past their Station's history limits. */
public record HistoryCleaner(
        KubernetesClient client,
        OperatorConfig config,
        InformerStore<Agent> agents,
        InformerStore<Station> stations,
        Clock clock) {
    private static final Logger LOG = LoggerFactory.getLogger(HistoryCleaner.class);

    private record Group(String namespace, String station, AgentStatus.Phase phase) {}

    public void sweep() {
        if (config.history().enabled()) {
            expired().stream()
                    .collect(Collectors.groupingBy(agent -> agent.getMetadata().getNamespace()))
                    .forEach(this::remove);
        }
    }

    List<Agent> expired() {
        Set<ResourceID> redelivered = agents.values()
                .flatMap(agent -> Stream.ofNullable(agent.getSpec().redeliver())
                        .map(name -> new ResourceID(name, agent.getMetadata().getNamespace())))
                .collect(toSet());
        return agents
                .values()
                .filter(agent ->
                        agent.hasEnded() && agent.getStatus().completedAt() != null && !agent.isMarkedForDeletion())
                .collect(Collectors.groupingBy(agent -> new Group(
                        agent.getMetadata().getNamespace(),
                        agent.getSpec().stationRef(),
                        agent.getStatus().phase())))
                .entrySet()
                .stream()
                .flatMap(group -> group.getValue().stream()
                        .sorted(Comparator.comparing((Agent agent) ->
                                        requireNonNull(agent.getStatus().completedAt()))
                                .reversed())
                        .skip(limit(group.getKey())))
                .filter(agent -> isOld(agent.getStatus())
                        && !GitOpsOwnership.manages(agent)
                        && !redelivered.contains(ResourceID.fromResource(agent)))
                .toList();
    }

    /** Without any Station, a deleted one's Agents would pile up for good. */
    private int limit(Group group) {
        return stations.find(group.namespace(), group.station())
                .map(Station::getSpec)
                .or(() -> Optional.ofNullable(config.defaultStation()))
                .map(station -> group.phase() == AgentStatus.Phase.FAILED
                        ? station.failedRunsHistoryLimit()
                        : station.successfulRunsHistoryLimit())
                .orElse(StationSpec.DEFAULT_HISTORY_LIMIT);
    }

    private boolean isOld(AgentStatus status) {
        int minutes = status.phase() == AgentStatus.Phase.FAILED || status.holdsKeptWork()
                ? config.history().failedMinutes()
                : config.history().succeededMinutes();
        return Instant.parse(requireNonNull(status.completedAt()))
                .plus(Duration.ofMinutes(minutes))
                .isBefore(clock.instant());
    }

    /** A follow-up takes the issue's text from the Agents that its spawner still has a claim on. */
    private void remove(String namespace, List<Agent> expired) {
        Set<String> claimed = client.resources(AgentSpawner.class).inNamespace(namespace).list().getItems().stream()
                .flatMap(spawner -> Stream.ofNullable(spawner.getStatus()))
                .flatMap(status -> status.issues().stream())
                .flatMap(claim -> Stream.of(claim.firstAgent(), claim.agent()))
                .collect(toSet());
        for (Agent agent : expired) {
            if (!claimed.contains(agent.getMetadata().getName())) {
                LOG.info(
                        "Removing {}/{}, which is past its Station's history limit",
                        namespace,
                        agent.getMetadata().getName());
                try {
                    client.resource(agent).lockResourceVersion().delete();
                } catch (KubernetesClientException e) {
                    // An admission policy that protects one Agent must not keep all that come after it.
                    LOG.warn("Could not remove it: {}", e.getMessage());
                }
            }
        }
    }
}
