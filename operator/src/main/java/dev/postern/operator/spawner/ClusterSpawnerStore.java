package dev.postern.operator.spawner;

import dev.postern.client.runs.RunClient;
import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.reconcile.AgentAnnotations;
import dev.postern.operator.reconcile.KubernetesEvents;
import dev.postern.operator.reconcile.OptimisticWrites;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.run.PodSettings;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The store of one spawner in a cluster. The reconciler and a background call share one store, so a write by either
 * does not conflict with the other. After a write by anyone else, the reconciler moves on to a new store, and every
 * further status write through the old one is rejected by the API server.
 */
final class ClusterSpawnerStore implements SpawnerStore {
    /** The resource versions of one object are decimal numbers that grow with each write. */
    private static final Comparator<AgentSpawner> BY_RESOURCE_VERSION = Comparator.comparing(
            spawner -> spawner.getMetadata().getResourceVersion(),
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));

    private static final Duration LOG_TIMEOUT = Duration.ofSeconds(2);
    private static final int MAX_LINE_BYTES = 1024;

    private final KubernetesClient client;
    private final Cached cached;
    private final boolean deleted;
    private volatile AgentSpawner spawner;

    record Cached(UnfinishedAgents unfinished, InformerStore<AgentSpawner> spawners, PodSettings settings) {}

    private ClusterSpawnerStore(KubernetesClient client, Cached cached, AgentSpawner spawner, boolean deleted) {
        this.client = client;
        this.cached = cached;
        this.spawner = spawner;
        this.deleted = deleted;
    }

    static ClusterSpawnerStore of(KubernetesClient client, Cached cached, AgentSpawner spawner) {
        return new ClusterSpawnerStore(client, cached, spawner, false);
    }

    /** Keeps changes of the status in memory, and writes no record. */
    static ClusterSpawnerStore ofDeleted(KubernetesClient client, Cached cached, AgentSpawner last) {
        return new ClusterSpawnerStore(client, cached, last, true);
    }

    /**
     * Reads the spawner from the API server and not from a cache, because its status decides whether a run starts.
     *
     * @return this store if it is up to date, otherwise a new one; empty if the spawner is gone or being deleted
     */
    synchronized Optional<ClusterSpawnerStore> refreshed() {
        ObjectMeta known = spawner.getMetadata();
        return Optional.ofNullable(client.resource(spawner).get())
                .filter(current -> current.getMetadata().getUid().equals(known.getUid()))
                .filter(current -> !current.isMarkedForDeletion())
                .map(current -> current.getMetadata().getResourceVersion().equals(known.getResourceVersion())
                        ? this
                        : of(client, cached, current));
    }

    /** Returns the cached spawner, unless a broken watch made the cache miss a write that this store knows. */
    AgentSpawner newerOf(AgentSpawner fromCache) {
        return Collections.max(List.of(fromCache, spawner), BY_RESOURCE_VERSION);
    }

    @Override
    public AgentSpawner spawner() {
        return spawner;
    }

    @Override
    public synchronized void updateStatus(UnaryOperator<SpawnerStatus> change) {
        SpawnerStatus next = change.apply(status());
        if (!next.equals(status())) {
            AgentSpawner changed = client.getKubernetesSerialization().clone(spawner);
            changed.setStatus(next);
            spawner = deleted ? changed : client.resource(changed).updateStatus();
        }
    }

    @Override
    public Optional<Agent> agent(String name) {
        return Optional.ofNullable(client.resources(Agent.class)
                        .inNamespace(spawner.getMetadata().getNamespace())
                        .withName(name)
                        .get())
                .filter(agent -> agent.hasOwnerReferenceFor(spawner));
    }

    @Override
    public Stream<Agent> cachedUnfinishedAgents() {
        return cached.unfinished().all(spawner);
    }

    @Override
    public Stream<Agent> cachedHeldAgents() {
        return cached.unfinished().held(spawner);
    }

    @Override
    public void create(Agent agent) {
        OptimisticWrites.create(client, agent);
    }

    @Override
    public void release(Agent agent) {
        new AgentAnnotations(client).release(agent);
    }

    @Override
    public void cancel(Agent agent) {
        new RunClient(client).cancel(agent);
    }

    @Override
    public Stream<AgentSpawner> cachedOtherSpawners() {
        return cached.spawners()
                .values()
                .filter(other -> !other.getMetadata()
                        .getUid()
                        .equals(spawner.getMetadata().getUid()));
    }

    @Override
    public Optional<String> pageOf(String agent) {
        return cached.settings().pageOf(spawner.getMetadata().getNamespace(), agent);
    }

    @Override
    public String lastLineOfCourier(Agent agent) {
        String pod = agent.getStatus().podName();
        try {
            return pod == null
                    ? ""
                    : TimeLimit.call(
                            LOG_TIMEOUT,
                            "reading the log",
                            () -> client.pods()
                                    .inNamespace(spawner.getMetadata().getNamespace())
                                    .withName(pod)
                                    .inContainer(RunContainers.COURIER)
                                    .limitBytes(MAX_LINE_BYTES)
                                    .tailingLines(1)
                                    .withReadyWaitTimeout(0)
                                    .getLog());
        } catch (RunFailure _) {
            return "";
        }
    }

    @Override
    public Optional<String> readRecord(String name) {
        return new SpawnerRecords(client, spawner).read(name);
    }

    @Override
    public void writeRecord(String name, String text) {
        if (!deleted) {
            new SpawnerRecords(client, spawner).write(name, text);
        }
    }

    @Override
    public void deleteRecord(String name) {
        new SpawnerRecords(client, spawner).delete(name);
    }

    @Override
    public void delete(Agent agent) {
        client.resource(agent).lockResourceVersion().delete();
    }

    @Override
    public void recordWarning(Reason reason, String key, String message) {
        KubernetesEvents.record(
                client,
                KubernetesEvents.about(spawner, key, "Warning", reason, Text.singleLine(message), Instant.now()));
    }
}
