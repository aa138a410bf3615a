package dev.postern.operator.agent;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;

final class Timestamps {
    private Timestamps() {}

    /** Kubernetes cuts it to the second. */
    static Instant created(HasMetadata resource) {
        return Instant.parse(resource.getMetadata().getCreationTimestamp());
    }
}
