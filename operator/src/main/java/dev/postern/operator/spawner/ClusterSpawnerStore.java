package dev.postern.operator.spawner;

import dev.postern.common.text.Text;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.operator.reconcile.KubernetesEvents;
import dev.postern.operator.reconcile.OptimisticWrites;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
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
    private static final String REMOVE_HOLD =
            "{\"metadata\": {\"annotations\": {\"" + Labels.HOLD_ANNOTATION + "\": null}}}";

    /** The resource versions of one object are decimal numbers that grow with each write. */
    private static final Comparator<AgentSpawner> BY_RESOURCE_VERSION = Comparator.comparing(
            spawner -> spawner.getMetadata().getResourceVersion(),
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));

    private final KubernetesClient client;
    private final UnfinishedAgents unfinished;
    private final UnaryOperator<AgentSpawner> writeStatus;
    private volatile AgentSpawner spawner;

    private ClusterSpawnerStore(
            KubernetesClient client,
            UnfinishedAgents unfinished,
            AgentSpawner spawner,
            UnaryOperator<AgentSpawner> writeStatus) {
        this.client = client;
        this.unfinished = unfinished;
        this.spawner = spawner;
        this.writeStatus = writeStatus;
    }

    static ClusterSpawnerStore of(KubernetesClient client, UnfinishedAgents unfinished, AgentSpawner spawner) {
        return new ClusterSpawnerStore(
                client, unfinished, spawner, changed -> client.resource(changed).updateStatus());
    }

    /** Keeps changes of the status in memory. */
    static ClusterSpawnerStore ofDeleted(KubernetesClient client, UnfinishedAgents unfinished, AgentSpawner last) {
        return new ClusterSpawnerStore(client, unfinished, last, UnaryOperator.identity());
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
                        : of(client, unfinished, current));
    }

    /** Returns the cached spawner, unless a broken watch made the cache miss a write that this store knows. */
    AgentSpawner newerOf(AgentSpawner cached) {
        return Collections.max(List.of(cached, spawner), BY_RESOURCE_VERSION);
    }

    @Override
    public AgentSpawner spawner() {
        return spawner;
    }

    @Override
    public synchronized void updateStatus(UnaryOperator<SpawnerStatus> change) {
        SpawnerStatus next = change.apply(status());
        if (!next.equals(spawner.getStatus())) {
            AgentSpawner changed = client.getKubernetesSerialization().clone(spawner);
            changed.setStatus(next);
            spawner = writeStatus.apply(changed);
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
        return unfinished.all(spawner);
    }

    @Override
    public Stream<Agent> cachedHeldAgents() {
        return unfinished.held(spawner);
    }

    @Override
    public void create(Agent agent) {
        OptimisticWrites.create(client, agent);
    }

    @Override
    public void release(Agent agent) {
        client.resource(agent).patch(PatchContext.of(PatchType.JSON_MERGE), REMOVE_HOLD);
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
