package dev.postern.operator.agent.diagnosis;

import dev.postern.crds.Reason;
import dev.postern.protocol.event.Event;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where a run stands.  */
public sealed interface RunState {
    Reason reason();

    String message();

    /** @param recheck for what changes with time alone; null if an event will bring the next reconcile */
    record Waiting(Reason reason, String message, @Nullable Duration recheck) implements RunState {}

    /**
     * @param exitCode 0 exactly when the run succeeded
     * @param output the tail of the log that explains it best
     */
    record Ended(
            Reason reason,
            String message,
            int exitCode,
            Event.@Nullable Delivery delivery,
            String output,
            Event.@Nullable Usage usage)
            implements RunState {
        public static Ended failed(Reason reason, String message) {
            return new Ended(reason, message, 1, null, "", null);
        }

        public boolean wordIsLost() {
            return delivery != null && delivery.cause() == Event.Delivery.Cause.LOST;
        }

        public Ended with(Event.Delivery event) {
            return new Ended(reason, message, exitCode, event, output, usage);
        }
    }
}
