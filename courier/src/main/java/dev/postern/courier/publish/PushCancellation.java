package dev.postern.courier.publish;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.protocol.event.Event;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides the race between a cancellation and the push. After a cancellation, no push begins and nothing is retried. A
 * push that has already begun gets a grace period. After that, the operator asks the forge how the delivery ended.
 */
public final class PushCancellation {
    private static final String STOPPED = "the run was stopped before the push";

    /** Long enough for a healthy forge to accept the push and open the pull request. */
    private static final Duration GRACE_PERIOD = Duration.ofSeconds(5);

    private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    private final CompletableFuture<Boolean> cancelledBeforePush = new CompletableFuture<>();
    private volatile Event.@Nullable Delivery delivered;

    public void cancel() {
        cancelledBeforePush.complete(true);
        cancelled.complete(true);
    }

    public boolean isCancelled() {
        return cancelled.isDone();
    }

    void beginPush() throws RunFailure {
        cancelledBeforePush.complete(false);
        if (cancelledBeforePush.join()) {
            throw new RunFailure(STOPPED);
        }
    }

    /**
     * Records that the pull request has the commit. This is the outcome if a cancellation interrupts a later step, such
     * as labelling.
     */
    void delivered(Event.Delivery event) {
        delivered = event;
    }

    public static Event.Delivery stopped() {
        return Event.Delivery.skipped(STOPPED);
    }

    /** Runs a step that comes before the push. Returns empty as soon as the run is cancelled. */
    public <T> Optional<T> unlessCancelled(Supplier<T> step) {
        CompletableFuture<T> outcome =
                CompletableFuture.supplyAsync(step, Thread.ofPlatform().daemon()::start);
        CompletableFuture.anyOf(outcome, cancelled).join();
        return isCancelled() ? Optional.empty() : Optional.of(outcome.join());
    }

    /** Returns at once if cancelled before the push, and within the grace period if cancelled later. */
    public Event.Delivery runUnlessCancelled(Supplier<Event.Delivery> delivery) {
        CompletableFuture<Event.Delivery> outcome =
                CompletableFuture.supplyAsync(delivery, Thread.ofPlatform().daemon()::start);
        CompletableFuture.anyOf(outcome, cancelled).join();
        if (cancelledBeforePush.getNow(false)) {
            return stopped();
        }
        if (!isCancelled()) {
            return outcome.join();
        }
        Event.Delivery unknown = Event.Delivery.stoppedDuringPush();
        Event.Delivery last = outcome.completeOnTimeout(unknown, GRACE_PERIOD.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        // A write whose response was lost has not been checked again, so the forge may have carried it out.
        boolean outcomeUnknown =
                last.cause() == Event.Delivery.Cause.LOST || last.cause() == Event.Delivery.Cause.UNAVAILABLE;
        return outcomeUnknown ? requireNonNullElse(delivered, unknown) : last;
    }
}
