package dev.postern.operator.agent;

import dev.postern.operator.cache.InformerStore;
import io.fabric8.kubernetes.api.model.Pod;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.LinkedHashMap;
import java.util.Optional;

/** The last state of the pods that were deleted lately, which still says why, and what the courier did. */
final class DeletedPods implements InformerStore.Listener<Pod> {
    private static final int MAX_PODS = 500;

    private final LinkedHashMap<ResourceID, Pod> pods = new LinkedHashMap<>();

    @Override
    public synchronized void changed(Pod pod, boolean exists) {
        if (!exists) {
            pods.put(ResourceID.fromResource(pod), pod);
            if (pods.size() > MAX_PODS) {
                pods.pollFirstEntry();
            }
        }
    }

    synchronized Optional<Pod> find(String namespace, String name) {
        return Optional.ofNullable(pods.get(new ResourceID(name, namespace)));
    }
}
