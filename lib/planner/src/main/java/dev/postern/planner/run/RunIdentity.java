package dev.postern.planner.run;

import io.fabric8.kubernetes.api.model.OwnerReference;
import org.jspecify.annotations.Nullable;

/**
 * The names by which a run's objects and events are labelled.
 *
 * @param agent a reference to the Agent, which owns the run's objects
 */
public record RunIdentity(
        OwnerReference agent,
        String namespace,
        String station,
        String recipe,
        @Nullable String taskId) {

    public String name() {
        return agent.getName();
    }

    public String uid() {
        return agent.getUid();
    }
}
