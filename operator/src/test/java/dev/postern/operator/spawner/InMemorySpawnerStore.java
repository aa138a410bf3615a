package dev.postern.operator.spawner;

import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.AgentStatusBuilder;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.crds.spawner.SpawnerStatus;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Holds one spawner and its Agents, in place of a cluster. */
public final class InMemorySpawnerStore implements SpawnerStore {
    public String consoleUrl;

    public final List<Agent> agents = new ArrayList<>();

    /** Has an entry for each time that an Agent was released. */
    public final List<Agent> released = new ArrayList<>();

    /** The reason and the message of each request for an Event. */
    public final List<String> warnings = new ArrayList<>();

    /** Called after each write, where a test may kill the operator. */
    public Runnable afterWrite = () -> {};

    /** Whether the cache has yet to see any Agent. */
    public boolean cacheIsBehind;

    public final Map<String, String> records = new HashMap<>();
    public final List<AgentSpawner> otherSpawners = new ArrayList<>();
    public String courierLog = "";

    private final AgentSpawner spawner = new AgentSpawner();

    public InMemorySpawnerStore(String spec) {
        this("worker", spec);
    }

    public InMemorySpawnerStore(String name, String spec) {
        spawner.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withUid("uid-" + name)
                .withCreationTimestamp("2026-01-01T00:00:00Z")
                .build());
        setSpec(spec);
    }

    public void setSpec(String spec) {
        spawner.setSpec(new KubernetesSerialization().unmarshal("stationRef: fixer\n" + spec, SpawnerSpec.class));
    }

    /** They succeed unless a failure is given. */
    public void endRunningAgents(String prUrl, String failure) {
        endRunningAgents(AgentStatusBuilder.builder().failureReason(failure).prUrl(prUrl));
    }

    public void endRunningAgents(AgentStatusBuilder result) {
        AgentStatus status = result.phase(
                        result.failureReason() == null ? AgentStatus.Phase.SUCCEEDED : AgentStatus.Phase.FAILED)
                .build();
        agents.stream()
                .filter(agent -> !agent.awaitsRelease() && !agent.hasEnded())
                .forEach(agent -> agent.setStatus(status));
    }

    @Override
    public AgentSpawner spawner() {
        return spawner;
    }

    @Override
    public void updateStatus(UnaryOperator<SpawnerStatus> change) {
        SpawnerStatus next = change.apply(status());
        if (!next.equals(status())) {
            spawner.setStatus(next);
            afterWrite.run();
        }
    }

    @Override
    public Optional<Agent> agent(String name) {
        return agents.stream()
                .filter(agent -> agent.getMetadata().getName().equals(name))
                .findAny();
    }

    @Override
    public Stream<Agent> cachedUnfinishedAgents() {
        return cacheIsBehind ? Stream.empty() : List.copyOf(agents).stream().filter(agent -> !agent.hasEnded());
    }

    @Override
    public Stream<Agent> cachedHeldAgents() {
        return cachedUnfinishedAgents().filter(Agent::awaitsRelease);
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
    public void recordWarning(Reason reason, String key, String message) {
        warnings.add(reason + ": " + message);
    }

    @Override
    public void delete(Agent agent) {
        agents.remove(agent);
        afterWrite.run();
    }

    @Override
    public void cancel(Agent agent) {
        agent.setSpec(agent.getSpec().withCancel(true));
        afterWrite.run();
    }

    @Override
    public Stream<AgentSpawner> cachedOtherSpawners() {
        return otherSpawners.stream();
    }

    @Override
    public Optional<String> pageOf(String agent) {
        return Optional.ofNullable(consoleUrl).map(url -> url + "/" + agent);
    }

    @Override
    public String lastLineOfCourier(Agent agent) {
        return courierLog;
    }

    @Override
    public Optional<String> readRecord(String name) {
        return Optional.ofNullable(records.get(name));
    }

    @Override
    public void writeRecord(String name, String text) {
        records.put(name, text);
        afterWrite.run();
    }

    @Override
    public void deleteRecord(String name) {
        records.remove(name);
        afterWrite.run();
    }
}
