package dev.postern.operator.agent;

import dev.postern.crds.Agent;
import dev.postern.operator.OperatorConfig;
import dev.postern.operator.Writes;
import dev.postern.operator.render.Manifests;
import dev.postern.operator.render.Names;
import dev.postern.operator.render.Refusal;
import dev.postern.operator.render.Run;
import dev.postern.protocol.Json;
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
record Launcher(KubernetesClient client, OperatorConfig config, Slots slots, Clock clock) {
    private static final Duration RETRY = Duration.ofSeconds(5);

    /** For the one change that comes with time alone: a pod on a lost node is given up. */
    private static final Duration RECHECK = Duration.ofSeconds(30);

    private static final Set<Integer> INVALID = Set.of(400, 413, 422);

    sealed interface Result {}

    record Launched(Job job) implements Result {}

    record Stopped(Verdict verdict) implements Result {}

    Result start(Agent agent) {
        Optional<Stop> stop = Stop.of(agent);
        if (stop.isPresent()) {
            return new Stopped(stop.get().atOnce());
        }
        if (Names.isHeld(agent)) {
            return new Stopped(new Verdict.Waiting("Held", "its spawner has not yet claimed the issue", null));
        }
        Catalog catalog = Catalog.live(client, agent.getMetadata().getNamespace());
        return switch (new Resolver(catalog, config.defaultStation(), clock.instant()).resolve(agent)) {
            case Resolver.Found(Run run) -> start(run);
            case Resolver.Missing(Verdict verdict) -> new Stopped(verdict);
        };
    }

    /** Rendered first, so that a run which would be refused neither waits for that nor replaces another. */
    private Result start(Run run) {
        Manifests manifests;
        try {
            manifests = Refusal.insteadOfCrash(() -> Manifests.render(run, config.pods()));
        } catch (Refusal refusal) {
            return new Stopped(Verdict.Ended.failed(refusal.reason(), refusal.explanation()));
        }
        Optional<Slots.Wait> wait = slots.admit(run.agent(), run.station());
        if (wait.isEmpty()) {
            return launch(run.agent(), manifests);
        }
        wait.get().toReplace().forEach(older -> replace(older, run.agent()));
        int limit = run.station().limit().orElse(0);
        // No place in the queue is given, since each move would be a write to every Agent in it.
        return new Stopped(new Verdict.Waiting(
                "Queued",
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
                                                        Names.REPLACED_ANNOTATION,
                                                        newer.getMetadata().getName())))));
    }

    private Result launch(Agent agent, Manifests manifests) {
        try {
            fence(agent.getMetadata().getNamespace());
            Writes.create(client, manifests.plan());
            return Writes.create(client, manifests.job())
                    .or(() ->
                            Optional.ofNullable(client.resource(manifests.job()).get()))
                    .filter(job -> job.hasOwnerReferenceFor(agent))
                    .<Result>map(Launched::new)
                    .orElseGet(() ->
                            later(agent, "JobNameTaken", "the Job " + Names.job(agent) + " belongs to something else"));
        } catch (KubernetesClientException e) {
            // After a server's error the Job may exist, so the slot stays taken.
            if (e.getStatus() == null || e.getCode() >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
                throw e;
            }
            String message = "the cluster refused the run: " + e.getStatus().getMessage();
            return INVALID.contains(e.getCode())
                    ? new Stopped(Verdict.Ended.failed("InvalidJob", message))
                    : later(agent, Quota.isExhausted(message) ? Quota.REASON : "JobNotCreated", message);
        }
    }

    private Result later(Agent agent, String reason, String message) {
        slots.release(agent);
        Instant now = clock.instant();
        boolean patient = reason.equals(Quota.REASON)
                || now.isBefore(Timestamps.waitingSince(agent, reason, now).plus(StartDiagnosis.PATIENCE));
        return new Stopped(
                patient
                        ? new Verdict.Waiting(reason, Quota.steady(message), RETRY)
                        : Verdict.Ended.failed(reason, message));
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
