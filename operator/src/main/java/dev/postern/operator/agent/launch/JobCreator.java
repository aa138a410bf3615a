package dev.postern.operator.agent.launch;

import static dev.postern.operator.agent.launch.LaunchResult.failed;
import static dev.postern.operator.agent.launch.LaunchResult.waiting;

import dev.postern.client.OperatorConfig;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.operator.agent.diagnosis.QuotaRefusal;
import dev.postern.operator.agent.diagnosis.StartDiagnosis;
import dev.postern.operator.reconcile.OptimisticWrites;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.planner.pod.RunManifests;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Creates an Agent's plan Secret and Job. The Job is named after the Agent, so launching an Agent twice starts one run. */
record JobCreator(KubernetesClient client, OperatorConfig config, Clock clock) {
    private static final Duration MIN_RETRY = Duration.ofSeconds(5);
    private static final Duration MAX_RETRY = Duration.ofMinutes(2);

    /** Unless it throws or returns the Job, the Agent certainly has none. */
    LaunchResult create(Agent agent, RunManifests manifests, SharedRequests.Attempt attempt) {
        try {
            applyNetworkPolicy(agent.getMetadata().getNamespace(), attempt);
            OptimisticWrites.create(client, manifests.plan());
            Job job = OptimisticWrites.create(client, manifests.job())
                    .map(JobCreator::jobWith)
                    .orElseGet(() -> client.resource(manifests.job()).get());
            return job != null && job.hasOwnerReferenceFor(agent)
                    ? new LaunchResult.Launched(job)
                    : retryLater(
                            agent,
                            Reason.JOB_NAME_TAKEN,
                            "the Job " + ObjectNames.job(agent)
                                    + " already exists and belongs to something else; delete it, or use another name for the Agent");
        } catch (KubernetesClientException e) {
            return switch (LaunchFailure.of(e)) {
                case PERMANENT ->
                    failed(
                            Reason.INVALID_JOB,
                            "the API server rejected the run as invalid: "
                                    + e.getStatus().getMessage() + "; correct the Station's template");
                case WAITING -> refused(agent, e.getStatus().getMessage());
                case TRANSIENT -> throw e;
            };
        }
    }

    private static Job jobWith(ObjectMeta metadata) {
        Job job = new Job();
        job.setMetadata(metadata);
        return job;
    }

    private LaunchResult refused(Agent agent, String cause) {
        return QuotaRefusal.isExhausted(cause)
                ? retryLater(agent, Reason.QUOTA_EXHAUSTED, QuotaRefusal.waitingMessage(cause))
                : retryLater(
                        agent,
                        Reason.JOB_NOT_CREATED,
                        "the API server refused to create the run: " + QuotaRefusal.withoutVolatileParts(cause));
    }

    /** Only an exhausted quota is waited for without a time limit. The pauses grow, since thousands of Agents may be waiting. */
    private LaunchResult retryLater(Agent agent, Reason reason, String message) {
        Instant now = clock.instant();
        Duration waited = Duration.between(Timestamps.waitingSince(agent, reason, now), now);
        Duration left = reason == Reason.QUOTA_EXHAUSTED ? MAX_RETRY : StartDiagnosis.PENDING_TIMEOUT.minus(waited);
        return left.isPositive()
                ? waiting(
                        reason,
                        message,
                        Collections.min(List.of(MIN_RETRY.plus(waited.dividedBy(10)), MAX_RETRY, left)))
                : failed(reason, message);
    }

    /** The policy is applied again for new Agents, so that no run starts in a namespace whose policy was deleted or edited. */
    private void applyNetworkPolicy(String namespace, SharedRequests.Attempt attempt) {
        if (config.networkPolicy() == null) {
            return;
        }
        String name = config.release() + "-runs";
        NetworkPolicy policy = new NetworkPolicyBuilder()
                .withNewMetadata()
                .withName(name)
                .withNamespace(namespace)
                .endMetadata()
                .withSpec(config.networkPolicy())
                .build();
        attempt.share(
                NetworkPolicy.class,
                name,
                () -> client.resource(policy)
                        .fieldManager("postern")
                        .forceConflicts()
                        .serverSideApply());
    }
}
