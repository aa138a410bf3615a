package dev.postern.operator.agent;

import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.common.text.Json;
import dev.postern.crds.Agent;
import dev.postern.crds.Reason;
import dev.postern.operator.agent.diagnosis.ClusterEvidence;
import dev.postern.operator.agent.diagnosis.EndDiagnosis;
import dev.postern.operator.agent.diagnosis.Evidence;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.agent.diagnosis.StartDiagnosis;
import dev.postern.operator.agent.diagnosis.StopRequest;
import dev.postern.operator.agent.status.KeptWorkStore;
import dev.postern.operator.reconcile.OptimisticWrites;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.planner.pod.PodScheduling;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Finds out where a started run stands, and stops it if it must be stopped. */
record RunObserver(
        KubernetesClient client,
        OperatorConfig config,
        ForgeAccess forges,
        CourierLogFollower courierLogs,
        Clock clock) {
    private static final Duration RECHECK = Duration.ofSeconds(5);

    /** @param job empty if it has been deleted */
    RunState follow(Agent agent, Optional<Job> job, Optional<PodState> found) {
        Instant now = clock.instant();
        Optional<PodState> pod = found.map(state -> state.isAbandoned(now) ? new PodState(state.pod(), true) : state);

        boolean courierHasEnded = pod.map(state ->
                        state.hasEnded() || state.end(RunContainers.COURIER).isPresent())
                .orElse(true);
        Evidence evidence = new ClusterEvidence(
                client,
                config.outputBytes(),
                pod.map(PodState::gone).orElse(true),
                () -> courierLogs.log(agent, courierHasEnded));
        Optional<StopRequest> stop = StopRequest.of(agent)
                .or(() -> job.filter(it -> !it.isMarkedForDeletion()).isEmpty()
                        ? Optional.of(StopRequest.JOB_DELETED)
                        : Optional.empty());
        boolean hadPod = (agent.getStatus() != null && agent.getStatus().podName() != null)
                || job.map(RunObjectFinder::hadPod).orElse(true);
        if (found.isEmpty() && !hadPod) {
            return stop.<RunState>map(StopRequest::atOnce)
                    .orElseGet(() -> new StartDiagnosis(evidence, now).withoutPod(agent, job.orElseThrow()));
        }
        RunState observed =
                pod.map(state -> diagnose(agent, state, stop, evidence, now)).orElseGet(() -> vanished(agent));
        if (!(observed instanceof RunState.Ended ended)) {
            return observed;
        }
        RunState.Ended own = stop.map(reason -> reason.over(ended)).orElse(ended);
        RunState stored = pod.map(state -> new KeptWorkStore(secret -> OptimisticWrites.create(client, secret), now)
                        .store(own, agent, state, evidence))
                .orElse(own);
        if (stored instanceof RunState.Ended last && last.wordIsLost()) {
            boolean mayStillPush = pod.map(state ->
                            state.gone() && state.end(RunContainers.COURIER).isEmpty())
                    .orElse(true);
            return new PullRequestRecovery(forges::pullRequestOf, now).recover(agent, last, mayStillPush);
        }
        return stored;
    }

    private RunState diagnose(Agent agent, PodState pod, Optional<StopRequest> stop, Evidence evidence, Instant now) {
        return new EndDiagnosis(pod, evidence, now, config.outputBytes())
                .verdict()
                .orElseGet(() -> stop.map(reason -> halt(agent, pod, reason, now))
                        .orElseGet(() -> new StartDiagnosis(evidence, now).of(agent, pod)));
    }

    private static RunState vanished(Agent agent) {
        RunState.Ended ended =
                RunState.Ended.failed(Reason.POD_DELETED, "the run's pod was deleted before its result was read");
        return agent.getStatus() == null || agent.getStatus().destination() == null
                ? ended
                : ended.with(Event.Delivery.lost(ended.message()));
    }

    /** By moving the pod's deadline, after which the kubelet stops it and, unlike after a deletion, keeps its logs. */
    private RunState halt(Agent agent, PodState pod, StopRequest stop, Instant now) {
        // A pod's status lags, so one that seems not to have started gets a moment to show that it has.
        boolean stillStarting = !pod.hasStarted(RunContainers.AGENT)
                && !pod.hasStarted(RunContainers.COURIER)
                && !now.isBefore(
                        Timestamps.waitingSince(agent, Reason.STOPPING, now).plus(RECHECK));
        if (pod.pod().getSpec().getNodeName() == null || stillStarting) {
            return stop.atOnce();
        }
        if (!Objects.equals(pod.pod().getSpec().getActiveDeadlineSeconds(), 1L)) {
            patch(pod, Map.of("activeDeadlineSeconds", 1));
        }
        return new RunState.Waiting(Reason.STOPPING, stop.message(), RECHECK);
    }

    void liftGate(PodState pod) {
        patch(pod, Map.of("schedulingGates", List.of(Map.of("name", PodScheduling.GATE, "$patch", "delete"))));
    }

    private void patch(PodState pod, Map<String, Object> spec) {
        try {
            client.resource(pod.pod())
                    .patch(PatchContext.of(PatchType.STRATEGIC_MERGE), Json.write(Map.of("spec", spec)));
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }
}
