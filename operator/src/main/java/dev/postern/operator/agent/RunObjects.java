package dev.postern.operator.agent;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Agent;
import dev.postern.operator.render.Names;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a run's Job and pod. The cache may lag behind our own writes, so nothing is called lost on its word. */
record RunObjects(Agent agent, Context<Agent> context) {
    Optional<Job> cachedJob() {
        return context.getSecondaryResourcesAsStream(Job.class)
                .filter(this::isOurs)
                .findFirst();
    }

    Optional<Job> job() {
        Optional<Job> cached = cachedJob();
        if (cached.isPresent() || !wasStarted()) {
            return cached;
        }
        return Optional.ofNullable(context.getClient()
                        .batch()
                        .v1()
                        .jobs()
                        .inNamespace(namespace())
                        .withName(Names.job(agent))
                        .get())
                .filter(this::isOurs);
    }

    boolean wasStarted() {
        return agent.getStatus() != null && agent.getStatus().jobName() != null;
    }

    Optional<PodState> cachedPod(Job job) {
        return podOf(job, context.getSecondaryResourcesAsStream(Pod.class));
    }

    Optional<PodState> pod(Job job) {
        Optional<PodState> cached = cachedPod(job);
        if (cached.isPresent() || !hadPod(job)) {
            return cached;
        }
        return podOf(
                job,
                context
                        .getClient()
                        .pods()
                        .inNamespace(namespace())
                        .withLabel(
                                "batch.kubernetes.io/controller-uid",
                                job.getMetadata().getUid())
                        .list()
                        .getItems()
                        .stream());
    }

    static boolean hadPod(Job job) {
        JobStatus status = requireNonNullElse(job.getStatus(), new JobStatus());
        return status.getFailed() != null || status.getSucceeded() != null;
    }

    private static Optional<PodState> podOf(Job job, Stream<Pod> pods) {
        return pods.filter(pod -> pod.hasOwnerReferenceFor(job))
                .min(Comparator.comparing(Timestamps::created))
                .map(PodState::new);
    }

    private boolean isOurs(Job job) {
        return job.hasOwnerReferenceFor(agent);
    }

    private String namespace() {
        return agent.getMetadata().getNamespace();
    }
}
