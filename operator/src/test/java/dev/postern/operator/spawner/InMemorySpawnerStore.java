package dev.postern.operator.spawner;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpawner;
import dev.postern.crds.AgentStatus;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.SpawnerSpec;
import dev.postern.crds.SpawnerStatus;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A cluster that is only a spawner and its Agents. */
final class InMemorySpawnerStore implements SpawnerStore {
    final List<Agent> agents = new ArrayList<>();

    /** Each Agent that was let run, once for each time. */
    final List<Agent> released = new ArrayList<>();

    /** The reason and the message of each request for an Event. */
    final List<String> warnings = new ArrayList<>();

    /** Called after each write, where a test may kill the operator. */
    Runnable afterWrite = () -> {};

    private final AgentSpawner spawner = new AgentSpawner();

    InMemorySpawnerStore(String spec) {
        spawner.setMetadata(new ObjectMetaBuilder()
                .withName("worker")
                .withUid("uid")
                .withCreationTimestamp("2026-01-01T00:00:00Z")
                .build());
        respec(spec);
    }

    void respec(String spec) {
        spawner.setSpec(new KubernetesSerialization().unmarshal("stationRef: fixer\n" + spec, SpawnerSpec.class));
    }

    /** Ends every Agent that is running: with this pull request, or else with this reason. */
    void end(String prUrl, String failure) {
        AgentStatus.Phase phase = failure == null ? AgentStatus.Phase.SUCCEEDED : AgentStatus.Phase.FAILED;
        agents.stream()
                .filter(agent -> !agent.isHeld() && !agent.hasEnded())
                .forEach(agent -> agent.setStatus(new AgentStatus(
                        phase, null, null, null, null, null, null, null, null, null, null, null, failure, prUrl, null,
                        null)));
    }

    @Override
    public AgentSpawner spawner() {
        return spawner;
    }

    @Override
    public void update(UnaryOperator<SpawnerStatus> change) {
        spawner.setStatus(change.apply(status()));
        afterWrite.run();
    }

    @Override
    public List<Agent> agents() {
        return List.copyOf(agents);
    }

    @Override
    public void create(Agent agent) {
        if (agent(agent.getMetadata().getName()).isEmpty()) {
            agents.add(agent);
        }
        afterWrite.run();
    }

    @Override
    public void release(Agent agent) {
        agent.getMetadata()
                .setAnnotations(agent.getMetadata()
                        .edit()
                        .removeFromAnnotations(Labels.HOLD_ANNOTATION)
                        .getAnnotations());
        released.add(agent);
        afterWrite.run();
    }

    @Override
    public void warn(Reason reason, String occasion, String message) {
        warnings.add(reason + ": " + message);
    }

    @Override
    public void delete(Agent agent) {
        agents.remove(agent);
        afterWrite.run();
    }
}
