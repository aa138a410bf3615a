package dev.postern.sinks;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.postern.common.RunFailure;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The events that wait for one sink, and the thread that sends them in order. */
final class SinkQueue {
    static final int MAX_BYTES = 4 << 20;

    /** What an entry costs besides its bytes. */
    private static final int OVERHEAD = 64;

    /** After so many failures in a row, the end of a container no longer waits for the sink. */
    private static final int PLAINLY_DOWN = 5;

    private static final RetryPolicy<Object> RETRIES = RetryPolicy.builder()
            .handle(IOException.class)
            .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(5))
            .withMaxRetries(-1)
            .withMaxDuration(Duration.ofMinutes(1))
            .build();

    /** @param ours false for a line of the agent's, which gives way first */
    @SuppressWarnings("ArrayRecordComponent")
    private record Entry(byte[] event, boolean ours) {}

    private final Sink sink;
    private final Deque<Entry> waiting = new ArrayDeque<>();
    private long bytes;
    private boolean sending;
    private int failures;
    private long lost;
    private String cause = "it was too slow";

    private SinkQueue(Sink sink) {
        this.sink = sink;
    }

    static SinkQueue start(Sink sink) {
        SinkQueue queue = new SinkQueue(sink);
        Thread.ofPlatform().daemon().start(queue::work);
        return queue;
    }

    /** Never waits. Our own events are few, so they always find room. */
    synchronized void add(byte[] event, boolean ours) {
        if (!ours && !waiting.isEmpty() && bytes + event.length > MAX_BYTES) {
            lost++;
            return;
        }
        waiting.add(new Entry(event, ours));
        bytes += event.length + OVERHEAD;
        notifyAll();
    }

    synchronized void awaitEmpty(Instant deadline) throws InterruptedException {
        for (long left;
                (sending || !waiting.isEmpty())
                        && failures < PLAINLY_DOWN
                        && (left = Duration.between(Instant.now(), deadline).toMillis()) > 0; ) {
            wait(left);
        }
    }

    /** Lets a slow sink still hear how the run ended. */
    synchronized void dropAgentsLines() {
        int before = waiting.size();
        waiting.removeIf(entry -> !entry.ours());
        lost += before - waiting.size();
    }

    /** Gives up on what is left, and says what the sink has missed, if anything. */
    synchronized Optional<String> abandon() {
        long missed = lost + waiting.size() + (sending ? 1 : 0);
        waiting.clear();
        return missed == 0
                ? Optional.empty()
                : Optional.of(
                        "the sink " + sink.name() + " missed " + missed + " of this container's events: " + cause);
    }

    private void work() {
        try {
            while (true) {
                Entry entry = take();
                try {
                    Failsafe.with(RETRIES).run(() -> attempt(entry));
                } catch (FailsafeException _) {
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
            note(null);
        } catch (IOException | RunFailure e) {
            note(e);
            throw e;
        }
    }

    private synchronized void note(@Nullable Exception failure) {
        failures = failure instanceof IOException ? failures + 1 : 0;
        cause = failure == null ? cause : RunFailure.describe(failure);
        notifyAll();
    }

    private synchronized void countLost() {
        lost++;
    }

    private synchronized Entry take() throws InterruptedException {
        sending = false;
        notifyAll();
        while (waiting.isEmpty()) {
            wait();
        }
        Entry entry = waiting.remove();
        bytes -= entry.event().length + OVERHEAD;
        sending = true;
        return entry;
    }
}
