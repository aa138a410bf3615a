package dev.postern.courier.publish;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.protocol.event.Event;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Settles the race between a stop and the push. After a stop no push begins and nothing is tried again. A delivery
 * whose push has begun gets a moment to end, and is then left to the operator, which asks the forge how it ended.
 */
public final class PushCancellation {
    private static final String STOPPED = "the run was stopped before the push";

    /** Enough for a forge that works to take the push and open the pull request. */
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

    /** The pull request has the commit, so this is the outcome if a stop cuts short what follows, such as its labels. */
    void delivered(Event.Delivery event) {
        delivered = event;
    }

    /** Returns at once if the stop comes before the push, and within a few seconds of a later one. */
    public Event.Delivery runUnlessCancelled(Supplier<Event.Delivery> delivery) {
        CompletableFuture<Event.Delivery> outcome =
                CompletableFuture.supplyAsync(delivery, Thread.ofPlatform().daemon()::start);
        CompletableFuture.anyOf(outcome, cancelled).join();
        if (cancelledBeforePush.getNow(false)) {
            return Event.Delivery.skipped(STOPPED);
        }
        if (!isCancelled()) {
            return outcome.join();
        }
        Event.Delivery unknown = Event.Delivery.stoppedDuringPush();
        Event.Delivery last = outcome.completeOnTimeout(unknown, GRACE_PERIOD.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        // A write whose answer was lost has had no second look, so it may have been carried out.
        boolean unsettled =
                last.cause() == Event.Delivery.Cause.LOST || last.cause() == Event.Delivery.Cause.UNAVAILABLE;
        return unsettled ? requireNonNullElse(delivered, unknown) : last;
    }
}
