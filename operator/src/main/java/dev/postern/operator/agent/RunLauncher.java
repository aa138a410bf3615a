package dev.postern.operator.agent;

import dev.postern.client.ClusterCatalog;
import dev.postern.client.OperatorConfig;
import dev.postern.common.text.Json;
import dev.postern.crds.Agent;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.operator.agent.admission.AdmissionQueue;
import dev.postern.operator.agent.diagnosis.QuotaRefusal;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.agent.diagnosis.StartDiagnosis;
import dev.postern.operator.agent.diagnosis.StopRequest;
import dev.postern.operator.reconcile.OptimisticWrites;
import dev.postern.planner.Planner;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.request.Catalog;
import dev.postern.planner.request.ReferenceResolver;
import dev.postern.planner.request.RunRequest;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Takes an Agent from its spec to its plan and Job. Both names are fixed, so doing it twice starts one run. */
record RunLauncher(KubernetesClient client, OperatorConfig config, AdmissionQueue slots, Clock clock) {
    private static final Duration RETRY = Duration.ofSeconds(5);

    /** For the one change that comes with time alone: a pod on a lost node is given up. */
    private static final Duration RECHECK = Duration.ofSeconds(30);

    private static final Set<Integer> INVALID = Set.of(400, 413, 422);

    sealed interface Result {}

    record Launched(Job job) implements Result {}

    record Stopped(RunState verdict) implements Result {}

    Result start(Agent agent) {
        Optional<StopRequest> stop = StopRequest.of(agent);
        if (stop.isPresent()) {
            return new Stopped(stop.get().atOnce());
        }
        if (agent.isHeld()) {
            return new Stopped(new RunState.Waiting(Reason.HELD, "its spawner has not yet claimed the issue", null));
        }
        Catalog catalog = new ClusterCatalog(client, agent.getMetadata().getNamespace());
        return switch (new ReferenceResolver(catalog, config.defaultStation(), clock.instant()).resolve(agent)) {
            case ReferenceResolver.Found(RunRequest run) -> start(run);
            case ReferenceResolver.Waiting(Reason reason, String message, Duration recheck) ->
                new Stopped(new RunState.Waiting(reason, message, recheck));
            case ReferenceResolver.Refused(Reason reason, String message) ->
                new Stopped(RunState.Ended.failed(reason, message));
        };
    }

    /** Rendered first, so that a run which would be refused neither waits for that nor replaces another. */
    private Result start(RunRequest run) {
        RunManifests manifests;
        try {
            manifests = Refusal.insteadOfCrash(() -> new Planner(config.pods()).render(run));
        } catch (Refusal refusal) {
            return new Stopped(RunState.Ended.failed(refusal.reason(), refusal.explanation()));
        }
        Optional<AdmissionQueue.Wait> wait = slots.admit(run.agent(), run.station());
        if (wait.isEmpty()) {
            return launch(run.agent(), manifests);
        }
        wait.get().toReplace().forEach(older -> replace(older, run.agent()));
        int limit = run.station().limit().orElse(0);
        // No place in the queue is given, since each move would be a write to every Agent in it.
        return new Stopped(new RunState.Waiting(
                Reason.QUEUED,
                "waiting for its turn on the Station " + run.stationName() + ", which takes " + limit
                        + (limit == 1 ? " run" : " runs") + " at a time",
                wait.get().isNext() ? RECHECK : null));
    }

    /** By an annotation, because GitOps would take a change to the spec back. */
    private void replace(Agent older, Agent newer) {
        client.resource(older)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        Json.write(Map.of(
                                "metadata",
                                Map.of(
                                        "uid", older.getMetadata().getUid(),
                                        "annotations",
                                                Map.of(
                                                        Labels.REPLACED_BY_ANNOTATION,
                                                        newer.getMetadata().getName())))));
    }

    private Result launch(Agent agent, RunManifests manifests) {
        try {
            fence(agent.getMetadata().getNamespace());
            OptimisticWrites.create(client, manifests.plan());
            return OptimisticWrites.create(client, manifests.job())
                    .or(() ->
                            Optional.ofNullable(client.resource(manifests.job()).get()))
                    .filter(job -> job.hasOwnerReferenceFor(agent))
                    .<Result>map(Launched::new)
                    .orElseGet(() -> later(
                            agent,
                            Reason.JOB_NAME_TAKEN,
                            "the Job " + ObjectNames.job(agent) + " belongs to something else"));
        } catch (KubernetesClientException e) {
            // After a server's error the Job may exist, so the slot stays taken.
            if (e.getStatus() == null || e.getCode() >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
                throw e;
            }
            String message = "the cluster refused the run: " + e.getStatus().getMessage();
            return INVALID.contains(e.getCode())
                    ? new Stopped(RunState.Ended.failed(Reason.INVALID_JOB, message))
                    : later(
                            agent,
                            QuotaRefusal.isExhausted(message) ? Reason.QUOTA_EXHAUSTED : Reason.JOB_NOT_CREATED,
                            message);
        }
    }

    private Result later(Agent agent, Reason reason, String message) {
        slots.release(agent);
        Instant now = clock.instant();
        boolean patient = reason.equals(Reason.QUOTA_EXHAUSTED)
                || now.isBefore(Timestamps.waitingSince(agent, reason, now).plus(StartDiagnosis.PATIENCE));
        return new Stopped(
                patient
                        ? new RunState.Waiting(reason, QuotaRefusal.steady(message), RETRY)
                        : RunState.Ended.failed(reason, message));
    }

    private void fence(String namespace) {
        if (config.networkPolicy() != null) {
            client.resource(new NetworkPolicyBuilder()
                            .withNewMetadata()
                            .withName(config.release() + "-runs")
                            .withNamespace(namespace)
                            .endMetadata()
                            .withSpec(config.networkPolicy())
                            .build())
                    .fieldManager("postern")
                    .forceConflicts()
                    .serverSideApply();
        }
    }
}
