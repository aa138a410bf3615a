package dev.postern.operator.spawner;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.planner.metadata.OwnerReferences;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What a trigger reads and writes in the cluster, for one spawner. It is safe to use from a background thread. */
public interface SpawnerStore {

    AgentSpawner spawner();

    /** Stores the new status before it returns. It fails if anything but this store has written the spawner since it was read. */
    void updateStatus(UnaryOperator<SpawnerStatus> change);

    /** Reads one of the spawner's Agents from the API server. */
    Optional<Agent> agent(String name);

    /** The cache may be out of date, so confirm an Agent with {@link #agent} before you act on it. */
    Stream<Agent> cachedUnfinishedAgents();

    /** The cache may be out of date, so confirm an Agent with {@link #agent} before you act on it. */
    Stream<Agent> cachedHeldAgents();

    /** Does nothing if an Agent of that name exists. */
    void create(Agent agent);

    /** Lets a held Agent start. */
    void release(Agent agent);

    void cancel(Agent agent);

    /** The spawners in the watched namespaces, without this one. The cache may be out of date. */
    Stream<AgentSpawner> cachedOtherSpawners();

    /** Returns empty unless the console has a public address. */
    Optional<String> pageOf(String agent);

    /** Returns the empty string if the log cannot be read. */
    String lastLineOfCourier(Agent agent);

    /** A record is a text that is too large for the status. It is deleted with the spawner. */
    Optional<String> readRecord(String name);

    void writeRecord(String name, String text);

    void deleteRecord(String name);

    /** Fails if the Agent has changed since it was read. */
    void delete(Agent agent);

    /** Records a Warning Event on the spawner, unless there is one with this key already. */
    void recordWarning(Reason reason, String key, String message);

    default SpawnerSpec spec() {
        return spawner().getSpec();
    }

    /** The defaults apply once {@code issues} has been removed from the spec. */
    default SpawnerSpec.Issues issueSettings() {
        return requireNonNullElse(spec().issues(), SpawnerSpec.Issues.DEFAULTS);
    }

    default SpawnerStatus status() {
        return requireNonNullElse(spawner().getStatus(), SpawnerStatus.NONE);
    }

    /** False if the spawner is suspended, or if a field of its spec could not be read. */
    default boolean mayStartRuns() {
        return !spec().suspend() && spawner().specFault().isEmpty();
    }

    /** The forge's id of the repository that this store shows, if that is one of a selection. Otherwise it is empty. */
    default String selectedRepositoryId() {
        return "";
    }

    /** Whether the spawner's other repositories leave room for a run in this one. */
    default boolean hasTurn() {
        return true;
    }

    /** Builds an Agent of this spawner without creating it. The source's parameters override the spawner's. */
    default Agent newAgent(String name, AgentSource source) {
        AgentSpawner owner = spawner();
        Agent agent = new Agent();
        agent.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(owner.getMetadata().getNamespace())
                .addToLabels(Labels.SPAWNER, owner.getMetadata().getName())
                .addToOwnerReferences(OwnerReferences.controlledBy(owner))
                .build());
        agent.setSpec(AgentSpec.of(spec().stationRef(), spec().parameters()));
        source.writeTo(agent);
        return agent;
    }
}
