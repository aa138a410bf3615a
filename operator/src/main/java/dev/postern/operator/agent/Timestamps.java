package dev.postern.operator.agent;

import dev.postern.crds.Agent;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;

/** Kubernetes cuts its times to the second. */
public final class Timestamps {
    private Timestamps() {}

    static Instant created(HasMetadata resource) {
        return Instant.parse(resource.getMetadata().getCreationTimestamp());
    }

    public static String format(Instant time) {
        return time.truncatedTo(java.time.temporal.ChronoUnit.SECONDS).toString();
    }

    /** Since when status has given this reason, which survives a restart of the operator. */
    static Instant waitingSince(Agent agent, String reason, Instant now) {
        return reason.equals(agent.reason())
                ? Instant.parse(agent.getStatus().conditions().getFirst().getLastTransitionTime())
                : now;
    }
}
