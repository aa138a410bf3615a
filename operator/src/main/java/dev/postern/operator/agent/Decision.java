package dev.postern.operator.agent;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.operator.agent.diagnosis.EndDiagnosis;
import dev.postern.operator.agent.diagnosis.Evidence;
import dev.postern.operator.agent.diagnosis.GatewayReport;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.agent.diagnosis.StartDiagnosis;
import dev.postern.operator.agent.diagnosis.StopRequest;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.protocol.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The state to report for an observed run, and what to do to its pod first. */
record Decision(ObservedRun run, RunState state, PodAction podAction) {
    /** How long a pod that is being stopped may take to show that it had started. */
    private static final Duration STATUS_DELAY = Duration.ofSeconds(5);

    enum PodAction {
        NONE,
        REMOVE_SCHEDULING_GATE,
        STOP
    }

    /** It changes nothing in the cluster, and reads no log unless the run {@link ObservedRun#mayHaveEnded}. */
    static Decision of(ObservedRun run, Evidence evidence, int outputBytes) {
        Optional<StopRequest> stop = run.stopRequest();
        StartDiagnosis start = new StartDiagnosis(evidence, run.time());
        if (run.awaitsPod()) {
            return report(
                    run,
                    stop.<RunState>map(StopRequest::beforeStart)
                            .orElseGet(() ->
                                    start.withoutPod(run.agent(), run.job().orElseThrow())));
        }
        if (run.pod().isEmpty()) {
            return report(run, podVanished(run.agent()));
        }
        PodState pod = run.pod().get();
        return new EndDiagnosis(pod, evidence, run.time(), outputBytes)
                .diagnose()
                .map(state -> report(run, state))
                .or(() -> stop.map(request -> stop(run, pod, request)))
                .orElseGet(() -> proceed(run, pod, start.withPod(run.agent(), pod)));
    }

    Decision withState(RunState other) {
        return new Decision(run, other, podAction);
    }

    /** A run that was asked to stop reports that as its reason, and not the way in which its containers then exited. */
    private static Decision report(ObservedRun run, RunState state) {
        RunState reported = state instanceof RunState.Ended ended
                ? run.stopRequest().map(stop -> stop.applyTo(ended)).orElse(ended)
                : state;
        return new Decision(run, reported, PodAction.NONE);
    }

    /**
     * The gate is removed only once the status names the pod, so no other pod can ever run this Agent. Writing that
     * status causes the next reconcile, which removes it.
     */
    private static Decision proceed(ObservedRun run, PodState pod, RunState state) {
        boolean mayBeScheduled = state instanceof RunState.Waiting && pod.isGated() && run.statusNamesPod();
        return new Decision(run, state, mayBeScheduled ? PodAction.REMOVE_SCHEDULING_GATE : PodAction.NONE);
    }

    private static Decision stop(ObservedRun run, PodState pod, StopRequest stop) {
        Instant stoppingSince = Timestamps.waitingSince(run.agent(), Reason.STOPPING, run.time());
        boolean neverStarted = !pod.hasStarted(RunContainers.AGENT)
                && !pod.hasStarted(RunContainers.COURIER)
                && !run.time().isBefore(stoppingSince.plus(STATUS_DELAY));
        return !pod.isScheduled() || neverStarted
                ? report(run, stop.beforeStart())
                : new Decision(
                        run, new RunState.Waiting(Reason.STOPPING, stop.message(), STATUS_DELAY), PodAction.STOP);
    }

    private static RunState podVanished(Agent agent) {
        RunState.Ended ended = new RunState.Ended(
                Reason.POD_DELETED,
                "the run's pod was deleted before the operator could read its result",
                1,
                null,
                "",
                GatewayReport.LOST);
        boolean delivers = agent.getStatus() != null && agent.getStatus().destination() != null;
        return delivers ? ended.withDelivery(Event.Delivery.lost(ended.message())) : ended;
    }
}
