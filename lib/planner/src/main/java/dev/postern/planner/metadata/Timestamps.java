package dev.postern.planner.metadata;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Reads and writes Kubernetes timestamps, which are truncated to the second. */
public final class Timestamps {
    private Timestamps() {}

    public static Instant created(HasMetadata resource) {
        return Instant.parse(resource.getMetadata().getCreationTimestamp());
    }

    public static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** Returns when the Agent's status first gave this reason. It is read from the status, so it survives a restart of the operator. */
    public static Instant waitingSince(Agent agent, Reason reason, Instant now) {
        return agent.hasReason(reason)
                ? Instant.parse(agent.getStatus().conditions().getFirst().getLastTransitionTime())
                : now;
    }
}
