package dev.postern.operator.agent;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.agent.Agent;
import dev.postern.operator.agent.diagnosis.LatestEvents;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.cache.Caches;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds a run's Job and pod. The caches can lag behind the operator's own writes, so the API server is asked before
 * either is taken to be missing.
 */
record RunObserver(
        KubernetesClient client, Caches caches, DeletedPods deletedPods, LatestEvents evictions, Clock clock) {
    private static final String JOB_UID_LABEL = "batch.kubernetes.io/controller-uid";

    Optional<Job> job(Agent agent) {
        Optional<Job> cached = caches.jobOf(agent);
        return cached.isPresent() || !agent.hasStarted()
                ? cached
                : live(Job.class, agent, ObjectNames.job(agent)).filter(job -> job.hasOwnerReferenceFor(agent));
    }

    /** The run's pod is the one that the status names, or until it names one, the Job's first. */
    ObservedRun observe(Agent agent, Optional<Job> job, Context<Agent> context) {
        Instant now = clock.instant();
        String podName = agent.getStatus() == null ? null : agent.getStatus().podName();
        Optional<PodState> pod = podName == null
                ? job.flatMap(found -> firstPod(found, context)).map(found -> PodState.at(found, now))
                : namedPod(agent, podName, context, now);
        boolean evictionAnnounced =
                pod.flatMap(found -> evictions.messageAbout(found.pod())).isPresent();
        return new ObservedRun(agent, job, pod, evictionAnnounced, now);
    }

    private Optional<PodState> namedPod(Agent agent, String name, Context<Agent> context, Instant now) {
        return context.getSecondaryResourcesAsStream(Pod.class)
                .filter(cached -> cached.getMetadata().getName().equals(name))
                .findAny()
                .or(() -> live(Pod.class, agent, name))
                .map(found -> PodState.at(found, now))
                .or(() -> deletedPods
                        .find(agent.getMetadata().getNamespace(), name)
                        .map(deleted -> new PodState(deleted, true)));
    }

    /** The Job of an ended run whose pod cannot start, has a sidecar that never exits, or is still to be created. */
    Optional<Job> leftoverJob(Agent ended, Context<Agent> context) {
        return caches.jobOf(ended).filter(job -> {
            List<Pod> pods = cachedPods(job, context);
            return pods.isEmpty()
                    ? !hasFinishedPod(job)
                    : pods.stream().anyMatch(pod -> new PodState(pod, false).occupiesNode());
        });
    }

    boolean isAboutToEnd(Job job, Context<Agent> context) {
        return cachedPods(job, context).stream()
                .anyMatch(pod -> new PodState(pod, false).isAboutToEnd(clock.instant()));
    }

    static boolean hasFinishedPod(Job job) {
        JobStatus status = requireNonNullElse(job.getStatus(), new JobStatus());
        return status.getFailed() != null || status.getSucceeded() != null;
    }

    private Optional<Pod> firstPod(Job job, Context<Agent> context) {
        List<Pod> pods = cachedPods(job, context);
        if (pods.isEmpty() && hasFinishedPod(job)) {
            pods = client.pods()
                    .inNamespace(job.getMetadata().getNamespace())
                    .withLabel(JOB_UID_LABEL, job.getMetadata().getUid())
                    .list()
                    .getItems();
        }
        return pods.stream().min(Comparator.comparing(Timestamps::created));
    }

    private static List<Pod> cachedPods(Job job, Context<Agent> context) {
        return context.getSecondaryResourcesAsStream(Pod.class)
                .filter(pod -> pod.hasOwnerReferenceFor(job))
                .toList();
    }

    private <R extends HasMetadata> Optional<R> live(Class<R> type, Agent agent, String name) {
        return Optional.ofNullable(client.resources(type)
                .inNamespace(agent.getMetadata().getNamespace())
                .withName(name)
                .get());
    }
}
