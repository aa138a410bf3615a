package dev.postern.operator.agent;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Agent;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.cache.InformerStore;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds a run's Job and pod. The caches may lag behind our own writes, so nothing is called lost on their word.
 *
 * @param pods the cached ones that bear the Agent's name
 */
record RunObjectFinder(
        Agent agent, KubernetesClient client, InformerStore<Job> jobs, List<Pod> pods, DeletedPods lastSeen) {
    static Optional<Job> cachedJob(InformerStore<Job> jobs, Agent agent) {
        return jobs.find(agent.getMetadata().getNamespace(), ObjectNames.job(agent))
                .filter(job -> job.hasOwnerReferenceFor(agent));
    }

    Optional<Job> job() {
        Optional<Job> cached = cachedJob(jobs, agent);
        return cached.isPresent() || !agent.hasStarted()
                ? cached
                : Optional.ofNullable(client.batch()
                                .v1()
                                .jobs()
                                .inNamespace(namespace())
                                .withName(ObjectNames.job(agent))
                                .get())
                        .filter(job -> job.hasOwnerReferenceFor(agent));
    }

    /** The one that status names, or until it names one, the Job's first. */
    Optional<PodState> pod(Optional<Job> job) {
        String name = agent.getStatus() == null ? null : agent.getStatus().podName();
        if (name == null) {
            return job.flatMap(this::firstPod).map(pod -> new PodState(pod, false));
        }
        return pods.stream()
                .filter(pod -> pod.getMetadata().getName().equals(name))
                .findAny()
                .or(() -> Optional.ofNullable(
                        client.pods().inNamespace(namespace()).withName(name).get()))
                .map(pod -> new PodState(pod, false))
                .or(() -> lastSeen.find(namespace(), name).map(pod -> new PodState(pod, true)));
    }

    private Optional<Pod> firstPod(Job job) {
        List<Pod> known = podsOf(job).findAny().isPresent() || !hadPod(job)
                ? podsOf(job).toList()
                : client.pods()
                        .inNamespace(namespace())
                        .withLabel(
                                "batch.kubernetes.io/controller-uid",
                                job.getMetadata().getUid())
                        .list()
                        .getItems();
        return known.stream().min(Comparator.comparing(Timestamps::created));
    }

    static boolean hadPod(Job job) {
        JobStatus status = requireNonNullElse(job.getStatus(), new JobStatus());
        return status.getFailed() != null || status.getSucceeded() != null;
    }

    /** A pod that cannot start, or whose sidecar never exits, goes once the status is safely written. */
    void removeIfLingering() {
        cachedJob(jobs, agent)
                .filter(job -> podsOf(job).findAny().isEmpty()
                        ? !hadPod(job)
                        : podsOf(job).anyMatch(pod -> new PodState(pod, false).lingers()))
                .ifPresent(job -> client.resource(job)
                        .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                        .delete());
    }

    private Stream<Pod> podsOf(Job job) {
        return pods.stream().filter(pod -> pod.hasOwnerReferenceFor(job));
    }

    private String namespace() {
        return agent.getMetadata().getNamespace();
    }
}
