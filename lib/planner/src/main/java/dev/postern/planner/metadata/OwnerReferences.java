package dev.postern.planner.metadata;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;

/** Ties an object to its owner, so that Kubernetes deletes them together. */
public final class OwnerReferences {
    private OwnerReferences() {}

    public static OwnerReference controlledBy(HasMetadata owner) {
        return new OwnerReference(
                owner.getApiVersion(),
                null,
                true,
                owner.getKind(),
                owner.getMetadata().getName(),
                owner.getMetadata().getUid());
    }
}
