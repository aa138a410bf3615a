package dev.postern.planner.metadata;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;

/** Ties an object to its owner, so that Kubernetes deletes them together. */
public final class OwnerReferences {
    private OwnerReferences() {}

    /** False if the object belongs to an earlier owner of the same kind, such as one that has been deleted and created again. */
    public static boolean mayBelongTo(HasMetadata object, HasMetadata owner) {
        return object.getMetadata().getOwnerReferences().stream()
                .noneMatch(found -> found.getKind().equals(owner.getKind())
                        && !found.getUid().equals(owner.getMetadata().getUid()));
    }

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
