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
    /** A later one replaces an earlier one. */
    enum Stage {
        WAITING,
        RUNNING,
        DELETED,
        /** The Agent is the cache's outline, and the archive may have its record already. */
        ENDED_OUTLINE,
        ENDED;

        boolean isUnfinished() {
            return this == WAITING || this == RUNNING;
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
                + (stage == Stage.ENDED || stage == Stage.DELETED
                        ? requireNonNullElse(status().output(), "").length()
                                + Json.write(agent.getSpec()).length()
                        : 0);
    }

    /** An Agent that has ended can be read again later, unless it is deleted. */
    RunSnapshot outline() {
        Agent outline = CachedFields.agent(agent);
        outline.setSpec(AgentSpec.of(agent.getSpec().stationRef()));
        return stage.isUnfinished()
                ? this
                : new RunSnapshot(outline, stage == Stage.ENDED ? Stage.ENDED_OUTLINE : stage, launch, job);
    }

    RunSnapshot withoutLaunch() {
        return new RunSnapshot(agent, stage, null, job);
    }
}
