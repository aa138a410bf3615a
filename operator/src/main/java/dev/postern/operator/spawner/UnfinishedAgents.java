package dev.postern.operator.spawner;

import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.operator.cache.InformerStore;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Indexes the cached Agents that have not ended by their spawner, so that no reconcile has to list or scan Agents. */
final class UnfinishedAgents implements InformerStore.Listener<Agent> {
    /** Each maps a spawner's namespace and name to its Agents by name. */
    private final Map<ResourceID, Map<String, Agent>> all = new ConcurrentHashMap<>();

    private final Map<ResourceID, Map<String, Agent>> held = new ConcurrentHashMap<>();
    private final Consumer<Agent> onFinished;

    /** @param onFinished is called when an unfinished Agent ends or is deleted */
    UnfinishedAgents(Consumer<Agent> onFinished) {
        this.onFinished = onFinished;
    }

    Stream<Agent> all(AgentSpawner spawner) {
        return lookUp(all, spawner);
    }

    Stream<Agent> held(AgentSpawner spawner) {
        return lookUp(held, spawner);
    }

    @Override
    public void changed(Agent agent, boolean exists) {
        ObjectMeta metadata = agent.getMetadata();
        ResourceID spawner = new ResourceID(metadata.getLabels().get(Labels.SPAWNER), metadata.getNamespace());
        boolean unfinished = exists && !agent.hasEnded();
        boolean wasUnfinished = all.getOrDefault(spawner, Map.of()).containsKey(metadata.getName());
        update(all, spawner, agent, unfinished);
        update(held, spawner, agent, unfinished && agent.awaitsRelease());
        if (wasUnfinished && !unfinished) {
            onFinished.accept(agent);
        }
    }

    private static Stream<Agent> lookUp(Map<ResourceID, Map<String, Agent>> index, AgentSpawner spawner) {
        return index.getOrDefault(ResourceID.fromResource(spawner), Map.of()).values().stream();
    }

    private static void update(
            Map<ResourceID, Map<String, Agent>> index, ResourceID spawner, Agent agent, boolean belongs) {
        String name = agent.getMetadata().getName();
        if (belongs) {
            index.computeIfAbsent(spawner, _ -> new ConcurrentHashMap<>()).put(name, agent);
        } else {
            index.computeIfPresent(spawner, (_, agents) -> {
                agents.remove(name);
                return agents.isEmpty() ? null : agents;
            });
        }
    }
}
