package dev.postern.client.runs;

import dev.postern.crds.agent.Agent;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's pod as it was at one moment. */
final class RunPod {
    enum ContainerPhase {
        /** The container has not started, or the pod cannot be seen. */
        PENDING,
        RUNNING,
        TERMINATED,
        /** The pod does not have the container. For example, a recipe without delivery gets no courier. */
        ABSENT;

        boolean hasLog() {
            return this == RUNNING || this == TERMINATED;
        }
    }

    private final @Nullable Pod pod;

    private RunPod(@Nullable Pod pod) {
        this.pod = pod;
    }

    static RunPod read(KubernetesClient client, Agent agent) {
        try {
            return new RunPod(
                    agent.getStatus().podName() == null
                            ? null
                            : resource(client, agent).get());
        } catch (KubernetesClientException _) {
            // A user who may not read pods can still follow the Agent's status.
            return new RunPod(null);
        }
    }

    static PodResource resource(KubernetesClient client, Agent agent) {
        return client.pods()
                .inNamespace(agent.getMetadata().getNamespace())
                .withName(agent.getStatus().podName());
    }

    boolean exists() {
        return pod != null;
    }

    ContainerPhase phaseOf(String container) {
        if (pod == null) {
            return ContainerPhase.PENDING;
        }
        if (Stream.concat(pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                .map(Container::getName)
                .noneMatch(container::equals)) {
            return ContainerPhase.ABSENT;
        }
        return Stream.concat(
                        pod.getStatus().getInitContainerStatuses().stream(),
                        pod.getStatus().getContainerStatuses().stream())
                .filter(status -> status.getName().equals(container))
                .map(ContainerStatus::getState)
                .filter(state -> state.getWaiting() == null)
                .map(state -> state.getTerminated() == null ? ContainerPhase.RUNNING : ContainerPhase.TERMINATED)
                .findAny()
                .orElse(ContainerPhase.PENDING);
    }
}
