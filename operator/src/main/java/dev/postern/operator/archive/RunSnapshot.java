package dev.postern.operator.archive;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.AgentStatusBuilder;
import dev.postern.operator.cache.CachedFields;
import dev.postern.protocol.archive.RunLaunch;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import org.jspecify.annotations.Nullable;

/**
 * What the operator has yet to report of one run.
 *
 * @param launch null if it has been sent, or is not known
 * @param job as it was cached; null if the run had none, or it is gone
 */
record RunSnapshot(
        Agent agent,
        Stage stage,
        @Nullable RunLaunch launch,
        @Nullable Job job) {
    /** When two snapshots of a run are merged, the stage that is listed later wins. */
    enum Stage {
        WAITING,
        RUNNING,
        /** The Agent was deleted before it ended, and its spec was dropped to save memory. */
        DELETED_OUTLINE,
        DELETED,
        /** The Agent is the cache's outline, and the archive may have its record already. */
        ENDED_OUTLINE,
        ENDED;

        boolean isUnfinished() {
            return this == WAITING || this == RUNNING;
        }

        boolean isDeleted() {
            return this == DELETED || this == DELETED_OUTLINE;
        }

        /** Whether the snapshot has the whole Agent of a run that is over. */
        boolean isFinishedAndWhole() {
            return this == DELETED || this == ENDED;
        }
    }

    String uid() {
        return agent.getMetadata().getUid();
    }

    String namespace() {
        return agent.getMetadata().getNamespace();
    }

    AgentStatus status() {
        return requireNonNullElse(
                agent.getStatus(), AgentStatusBuilder.builder().build());
    }

    boolean hasHadJob() {
        return job != null || agent.hasStarted() || status().phase() == AgentStatus.Phase.SUCCEEDED;
    }

    RunSnapshot mergedWith(RunSnapshot other) {
        RunSnapshot later = other.stage.compareTo(stage) >= 0 ? other : this;
        return new RunSnapshot(
                later.agent, later.stage, launch == null ? other.launch : launch, job == null ? other.job : job);
    }

    /** Roughly the memory that only this snapshot holds. */
    long chars() {
        return (launch == null
                        ? 0L
                        : (long) launch.prompt().length()
                                + launch.recipe().toString().length())
                + (stage.isFinishedAndWhole()
                        ? requireNonNullElse(status().output(), "").length()
                                + Json.write(agent.getSpec()).length()
                        : 0);
    }

    /** Returns a smaller snapshot. The rest of an Agent that has ended is read again later, unless it has been deleted by then. */
    RunSnapshot outline() {
        if (stage.isUnfinished()) {
            return this;
        }
        Agent outline = CachedFields.agent(agent);
        outline.setSpec(AgentSpec.of(agent.getSpec().stationRef()));
        return new RunSnapshot(outline, stage.isDeleted() ? Stage.DELETED_OUTLINE : Stage.ENDED_OUTLINE, launch, job);
    }

    RunSnapshot withoutLaunch() {
        return new RunSnapshot(agent, stage, null, job);
    }
}
