package dev.postern.operator.spawner;

import dev.postern.common.text.Text;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpawner;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.SpawnerStatus;
import dev.postern.operator.reconcile.KubernetesEvents;
import dev.postern.operator.reconcile.OptimisticWrites;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads from the API server and never from a cache, since what it reads decides whether a model is paid. */
final class ClusterSpawnerStore implements SpawnerStore {
    private final KubernetesClient client;
    private AgentSpawner spawner;
    private @Nullable List<Agent> agents;

    ClusterSpawnerStore(KubernetesClient client, AgentSpawner cached) {
        this.client = client;
        this.spawner = client.resource(cached).require();
    }

    @Override
    public AgentSpawner spawner() {
        return spawner;
    }

    @Override
    public void update(UnaryOperator<SpawnerStatus> change) {
        SpawnerStatus next = change.apply(status());
        if (!next.equals(spawner.getStatus())) {
            AgentSpawner changed = client.getKubernetesSerialization().clone(spawner);
            changed.setStatus(next);
            spawner = client.resource(changed).updateStatus();
        }
    }

    @Override
    public List<Agent> agents() {
        if (agents == null) {
            agents = client
                    .resources(Agent.class)
                    .inNamespace(spawner.getMetadata().getNamespace())
                    .withLabel(Labels.SPAWNER, spawner.getMetadata().getName())
                    .list()
                    .getItems()
                    .stream()
                    .filter(agent -> agent.hasOwnerReferenceFor(spawner))
                    .toList();
        }
        return agents;
    }

    @Override
    public void create(Agent agent) {
        agents = null;
        OptimisticWrites.create(client, agent);
    }

    @Override
    public void release(Agent agent) {
        String withoutHold = "{\"metadata\": {\"annotations\": {\"" + Labels.HOLD_ANNOTATION + "\": null}}}";
        client.resource(agent).patch(PatchContext.of(PatchType.JSON_MERGE), withoutHold);
    }

    @Override
    public void delete(Agent agent) {
        agents = null;
        client.resource(agent).lockResourceVersion().delete();
    }

    @Override
    public void warn(Reason reason, String occasion, String message) {
        KubernetesEvents.record(
                client,
                KubernetesEvents.about(spawner, occasion, "Warning", reason, Text.singleLine(message), Instant.now()));
    }
}
