package dev.postern.operator.agent.diagnosis;

import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import java.util.Optional;

/** Why a run must end early. */
public record StopRequest(Reason reason, String message) {
    public static final StopRequest JOB_DELETED =
            new StopRequest(Reason.JOB_DELETED, "the run's Job was deleted before it ended");

    /** The exit code of a process that SIGTERM ended. */
    private static final int EXIT_CODE = 143;

    public static Optional<StopRequest> of(Agent agent) {
        if (Boolean.TRUE.equals(agent.getSpec().cancel())) {
            return Optional.of(new StopRequest(Reason.CANCELLED, "the run was cancelled"));
        }
        return Optional.ofNullable(agent.getMetadata().getAnnotations().get(Labels.REPLACED_BY_ANNOTATION))
                .map(newer -> new StopRequest(
                        Reason.REPLACED,
                        "the run was cancelled to make room for " + newer
                                + ", because the Station's concurrencyPolicy is Replace"));
    }

    /** The result of a run that had not started, and so has nothing to wait for. */
    public RunState.Ended beforeStart() {
        return applyTo(RunState.Ended.failed(reason, message));
    }

    /** A run that succeeded before it could be stopped keeps its result. */
    public RunState.Ended applyTo(RunState.Ended ended) {
        return ended.exitCode() == 0
                ? ended
                : new RunState.Ended(reason, message, EXIT_CODE, ended.delivery(), ended.output(), ended.gateway());
    }
}
