package dev.postern.operator.agent;

import io.fabric8.kubernetes.api.model.Pod;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.LinkedHashMap;
import java.util.Optional;

/** The last known state of recently deleted pods, which shows why they were deleted and what their courier reported. */
final class DeletedPods {
    private static final int MAX_PODS = 500;

    private final LinkedHashMap<ResourceID, Pod> pods = new LinkedHashMap<>();

    synchronized void podChanged(Pod pod, boolean exists) {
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
