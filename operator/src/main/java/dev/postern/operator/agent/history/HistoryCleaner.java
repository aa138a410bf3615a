package dev.postern.operator.agent.history;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.postern.client.OperatorConfig;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import dev.postern.operator.archive.RunArchive;
import dev.postern.operator.cache.Caches;
import dev.postern.planner.request.Catalog;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the finished Agents that are past their Station's history limits. */
public final class HistoryCleaner {
    private static final Logger LOG = LoggerFactory.getLogger(HistoryCleaner.class);

    private final KubernetesClient client;
    private final OperatorConfig config;
    private final Caches caches;
    private final RunArchive archive;
    private final Clock clock;
    private final HistoryIndex index;

    public HistoryCleaner(
            KubernetesClient client, OperatorConfig config, Caches caches, RunArchive archive, Clock clock) {
        this.client = client;
        this.config = config;
        this.caches = caches;
        this.archive = archive;
        this.clock = clock;
        this.index = new HistoryIndex(config.history());
        if (config.history().enabled()) {
            caches.agents().listen(index::agentChanged);
        }
    }

    public void deleteExpired() {
        index.expired(this::limit, clock.instant()).stream()
                .filter(agent -> !archive.awaitsRecordOf(agent))
                .collect(groupingBy(agent -> agent.getMetadata().getNamespace()))
                .forEach(this::deleteUnclaimed);
    }

    /** The Agents of a deleted Station get the default limit, since they would otherwise never be deleted. */
    private int limit(HistoryIndex.Key history) {
        Catalog catalog = caches.catalog(history.namespace());
        return catalog.station(catalog.stationNameFor(history.stationRef()))
                .map(Station::getSpec)
                .or(() -> Optional.ofNullable(config.defaultStation()))
                .map(station -> history.phase() == AgentStatus.Phase.FAILED
                        ? station.failedRunsHistoryLimit()
                        : station.successfulRunsHistoryLimit())
                .orElse(StationSpec.DEFAULT_HISTORY_LIMIT);
    }

    /** The latest Agent of a spawner's claim stays, because the spawner reads its result and has told people about its kept work. */
    private void deleteUnclaimed(String namespace, List<Agent> expired) {
        Set<String> claimed = client.resources(AgentSpawner.class).inNamespace(namespace).list().getItems().stream()
                .flatMap(spawner -> Stream.ofNullable(spawner.getStatus()))
                .flatMap(SpawnerStatus::claims)
                .map(Claim::agent)
                .collect(toSet());
        expired.stream()
                .filter(agent -> !claimed.contains(agent.getMetadata().getName()))
                .forEach(this::delete);
    }

    private void delete(Agent agent) {
        String name =
                agent.getMetadata().getNamespace() + "/" + agent.getMetadata().getName();
        try {
            client.resource(agent).lockResourceVersion().delete();
            LOG.info("Deleted the Agent {}, which was past its Station's history limit", name);
        } catch (KubernetesClientException e) {
            // An admission policy that protects one Agent must not stop the deletion of the others.
            LOG.warn(
                    "Could not delete the Agent {}, which is past its Station's history limit: {}",
                    name,
                    e.getMessage());
        }
    }
}
