package dev.postern.operator.agent.diagnosis;

import dev.postern.crds.Agent;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import java.util.Optional;

/** Why a run must end early. */
public record StopRequest(Reason reason, String message) {
    public static final StopRequest JOB_DELETED =
            new StopRequest(Reason.JOB_DELETED, "the run's Job was deleted before it ended");

    /** As for SIGTERM. */
    private static final int EXIT_CODE = 143;

    public static Optional<StopRequest> of(Agent agent) {
        if (Boolean.TRUE.equals(agent.getSpec().cancel())) {
            return Optional.of(new StopRequest(Reason.CANCELLED, "the run was cancelled"));
        }
        return Optional.ofNullable(agent.getMetadata().getAnnotations().get(Labels.REPLACED_BY_ANNOTATION))
                .map(newer -> new StopRequest(
                        Reason.REPLACED,
                        "the run was cancelled to make room for " + newer + ", by the Station's policy Replace"));
    }

    /** For a run in which nothing has happened that is worth waiting for. */
    public RunState.Ended atOnce() {
        return over(RunState.Ended.failed(reason, message));
    }

    /** A run that succeeded before it could be stopped stays so. */
    public RunState.Ended over(RunState.Ended ended) {
        return ended.exitCode() == 0
                ? ended
                : new RunState.Ended(reason, message, EXIT_CODE, ended.delivery(), ended.output(), ended.usage());
    }
}
