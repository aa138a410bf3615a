package dev.postern.operator.spawner;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentSource;
import dev.postern.crds.AgentSpawner;
import dev.postern.crds.AgentSpec;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.SpawnerStatus;
import dev.postern.planner.metadata.OwnerReferences;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a spawner reads and writes in the cluster. */
interface SpawnerStore {
    AgentSpawner spawner();

    /** Stored before it returns. It fails if anything else has written the spawner since it was read. */
    void update(UnaryOperator<SpawnerStatus> change);

    List<Agent> agents();

    /** Does nothing if an Agent of that name exists. */
    void create(Agent agent);

    /** Lets a held Agent start. */
    void release(Agent agent);

    void delete(Agent agent);

    /** Records a Warning Event on the spawner, unless it has one for this occasion. */
    void warn(Reason reason, String occasion, String message);

    default SpawnerStatus status() {
        return requireNonNullElse(spawner().getStatus(), SpawnerStatus.NONE);
    }

    default Optional<Agent> agent(String name) {
        return agents().stream()
                .filter(agent -> agent.getMetadata().getName().equals(name))
                .findAny();
    }

    /** An Agent of this spawner, with its parameters beneath those of the source. */
    default Agent draft(String name, AgentSource source, @Nullable String branch) {
        AgentSpawner spawner = spawner();
        ObjectMeta owner = spawner.getMetadata();

        Agent agent = new Agent();
        agent.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(owner.getNamespace())
                .addToLabels(Labels.SPAWNER, owner.getName())
                .addToOwnerReferences(OwnerReferences.controlledBy(spawner))
                .build());
        AgentSpec spec =
                AgentSpec.of(spawner.getSpec().stationRef(), spawner.getSpec().parameters());
        agent.setSpec(branch == null ? spec : spec.withBranch(branch).withContinueBranch(true));
        source.writeTo(agent);
        return agent;
    }
}
