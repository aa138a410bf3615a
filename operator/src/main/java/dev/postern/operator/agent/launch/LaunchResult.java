package dev.postern.operator.agent.launch;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Inherited;
import dev.postern.operator.agent.diagnosis.RunState;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The result of one attempt to launch an Agent. */
public sealed interface LaunchResult {
    record Launched(Job job) implements LaunchResult {}

    record NotLaunched(RunState state) implements LaunchResult {}

    /** The Agent is behind others in its queue, and its status already says so. */
    record StillQueued() implements LaunchResult {}

    /** This must be in the Agent's status before its run starts, because the earlier Agent may be deleted from then on. */
    record Inherits(Inherited inherited) implements LaunchResult {}

    static LaunchResult waiting(Reason reason, String message, @Nullable Duration recheck) {
        return new NotLaunched(new RunState.Waiting(reason, message, recheck));
    }

    static LaunchResult failed(Reason reason, String message) {
        return new NotLaunched(RunState.Ended.failed(reason, message));
    }
}
