package dev.postern.sinks;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.postern.common.RunFailure;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The events that wait for one sink, and the thread that sends them in order. */
final class SinkQueue {
    static final int MAX_BYTES = 4 << 20;

    private static final int ENTRY_OVERHEAD_BYTES = 64;

    /** After so many failures in a row, a container that is ending no longer waits for the sink. */
    private static final int FAILURES_UNTIL_DOWN = 5;

    private static final RetryPolicy<Object> RETRIES = RetryPolicy.builder()
            .handle(IOException.class)
            .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(5))
            .withMaxRetries(-1)
            .withMaxDuration(Duration.ofMinutes(1))
            .build();

    /** @param fromPostern false for the agent's output, which is dropped first */
    @SuppressWarnings("ArrayRecordComponent")
    private record Entry(byte[] event, boolean fromPostern) {}

    private final Sink sink;
    private final Deque<Entry> waiting = new ArrayDeque<>();
    private long bytes;
    private boolean sending;
    private int consecutiveFailures;
    private long lost;
    private String lossCause = "the sink was too slow";

    private SinkQueue(Sink sink) {
        this.sink = sink;
    }

    static SinkQueue start(Sink sink) {
        SinkQueue queue = new SinkQueue(sink);
        Thread.ofPlatform().daemon().start(queue::sendForever);
        return queue;
    }

    /** Never blocks. Postern's own events are few, so they are queued even past the size limit. */
    synchronized void add(byte[] event, boolean fromPostern) {
        if (!fromPostern && isFullFor(event.length)) {
            lost++;
            return;
        }
        waiting.add(new Entry(event, fromPostern));
        bytes += event.length + ENTRY_OVERHEAD_BYTES;
        notifyAll();
    }

    synchronized boolean isFullFor(int eventBytes) {
        return !waiting.isEmpty() && bytes + eventBytes > MAX_BYTES;
    }

    synchronized void awaitEmpty(Instant deadline) throws InterruptedException {
        while ((sending || !waiting.isEmpty())
                && consecutiveFailures < FAILURES_UNTIL_DOWN
                && Instant.now().isBefore(deadline)) {
            TimeUnit.NANOSECONDS.timedWait(this, Instant.now().until(deadline).toNanos());
        }
    }

    /** Gives a slow sink the time to receive the event that says how the run ended. */
    synchronized void dropAgentOutput() {
        int before = waiting.size();
        waiting.removeIf(entry -> !entry.fromPostern());
        lost += before - waiting.size();
    }

    /** Gives up on what is left, and says what the sink has missed, if anything. */
    synchronized Optional<String> abandon() {
        long missed = lost + waiting.size() + (sending ? 1 : 0);
        waiting.clear();
        return missed == 0
                ? Optional.empty()
                : Optional.of(
                        "the sink " + sink.name() + " missed " + missed + " of this container's events: " + lossCause);
    }

    private void sendForever() {
        try {
            while (true) {
                Entry entry = take();
                try {
                    Failsafe.with(RETRIES).run(() -> attempt(entry));
                } catch (RuntimeException _) {
                    // Failsafe wraps a checked failure. An unchecked one must not end this thread either.
                    countLost();
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void attempt(Entry entry) throws IOException, RunFailure {
        try {
            sink.send(entry.event());
            recordAttempt(null);
        } catch (IOException | RunFailure | RuntimeException e) {
            recordAttempt(e);
            throw e;
        }
    }

    private synchronized void recordAttempt(@Nullable Exception failure) {
        consecutiveFailures = failure instanceof IOException ? consecutiveFailures + 1 : 0;
        lossCause = failure == null ? lossCause : RunFailure.describe(failure);
        notifyAll();
    }

    synchronized void countLost() {
        lost++;
    }

    private synchronized Entry take() throws InterruptedException {
        sending = false;
        notifyAll();
        while (waiting.isEmpty()) {
            wait();
        }
        Entry entry = waiting.remove();
        bytes -= entry.event().length + ENTRY_OVERHEAD_BYTES;
        sending = true;
        return entry;
    }
}
