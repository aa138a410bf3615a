package dev.postern.operator.agent;

import dev.postern.crds.agent.Agent;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.StopRequest;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.Optional;

/**
 * What the cluster showed of a launched run at one moment.
 *
 * @param job empty if it has been deleted
 * @param pod empty if it has not been created yet, or has vanished
 * @param evictionAnnounced whether a kubelet has announced that it will evict the pod
 */
record ObservedRun(Agent agent, Optional<Job> job, Optional<PodState> pod, boolean evictionAnnounced, Instant time) {
    Optional<StopRequest> stopRequest() {
        boolean jobDeleted = job.map(Job::isMarkedForDeletion).orElse(true);
        return StopRequest.of(agent).or(() -> jobDeleted ? Optional.of(StopRequest.JOB_DELETED) : Optional.empty());
    }

    boolean statusNamesPod() {
        return agent.getStatus() != null && agent.getStatus().podName() != null;
    }

    boolean awaitsPod() {
        return pod.isEmpty()
                && !statusNamesPod()
                && job.filter(it -> !RunObserver.hasFinishedPod(it)).isPresent();
    }

    /** Only then can a decision need the containers' logs or the forge. */
    boolean mayHaveEnded() {
        return pod.map(PodState::mayHaveEnded).orElse(!awaitsPod());
    }

    boolean hasSameAgentAs(ObservedRun other) {
        return version(agent).equals(version(other.agent));
    }

    boolean hasSameJobAndPodAs(ObservedRun other) {
        return job.map(ObservedRun::version).equals(other.job.map(ObservedRun::version))
                && pod.map(state -> version(state.pod())).equals(other.pod.map(state -> version(state.pod())))
                && pod.map(PodState::gone).equals(other.pod.map(PodState::gone));
    }

    private static String version(HasMetadata resource) {
        return resource.getMetadata().getResourceVersion();
    }
}
