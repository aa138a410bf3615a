package dev.postern.operator.agent.diagnosis;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.Reason;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptWork;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The state of a run. A problem is of one of three kinds: a permanent one is {@link Ended}, one that someone else may
 * resolve is {@link Waiting}, and a transient one is an exception, after which the reconcile is retried with a backoff.
 */
public sealed interface RunState {
    Reason reason();

    String message();

    /** @param recheck when to look again, or null if only an event can change the state */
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
            GatewayReport gateway,
            Event.@Nullable Report report)
            implements RunState {
        public Ended(
                Reason reason,
                String message,
                int exitCode,
                Event.@Nullable Delivery delivery,
                String output,
                GatewayReport gateway) {
            this(reason, message, exitCode, delivery, output, gateway, null);
        }

        public Ended withReport(Event.@Nullable Report event) {
            return new Ended(reason, message, exitCode, delivery, output, gateway, event);
        }

        public static Ended failed(Reason reason, String message) {
            return new Ended(reason, message, 1, null, "", GatewayReport.NONE);
        }

        /** Whether the courier's report was lost, so that only the forge knows whether it delivered. */
        public boolean isDeliveryUnknown() {
            return delivery != null && delivery.cause() == Event.Delivery.Cause.LOST;
        }

        public Ended withMessage(String text) {
            return new Ended(reason, text, exitCode, delivery, output, gateway, report);
        }

        /** A run that holds its work has succeeded only if all of that work is stored. */
        public Ended withStoredWork(KeptWork work) {
            Event.Delivery stored = requireNonNull(delivery).withKept(work);
            Event.Delivery checked = stored.failedIfHeldWorkIsIncomplete();
            return checked.equals(stored)
                    ? withDelivery(stored)
                    : new Ended(
                            Reason.DELIVERY_FAILED,
                            String.valueOf(checked.reason()),
                            1,
                            checked,
                            output,
                            gateway,
                            report);
        }

        public Ended withDelivery(Event.Delivery event) {
            return new Ended(reason, message, exitCode, event, output, gateway, report);
        }
    }
}
