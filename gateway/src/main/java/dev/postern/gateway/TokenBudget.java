package dev.postern.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.postern.protocol.event.Event;
import dev.postern.sinks.EventLog;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The run's tokens and turns, and its limits on them. */
final class TokenBudget {
    /** The longest answer of any model. */
    private static final long MAX_OUTPUT_TOKENS = 128_000;

    private static final int BYTES_PER_TOKEN = 4;

    private final long budget;
    private final int maxTurns;
    private final EventLog log;
    private final Consumer<String> onStop;
    private final Set<Entry> open = new HashSet<>();
    private Event.Usage ofEndedCalls = Event.Usage.NONE;

    private int turns;
    private @Nullable String stopped;

    TokenBudget(@Nullable Long maxTokens, @Nullable Integer maxTurns, EventLog log, Consumer<String> onStop) {
        this.maxTurns = requireNonNullElse(maxTurns, Integer.MAX_VALUE);
        this.budget = requireNonNullElse(maxTokens, Long.MAX_VALUE);
        this.log = log;
        this.onStop = onStop;
    }

    /** One call, from its admission to the end of its reply. */
    final class Entry implements AutoCloseable {
        private final long requestBytes;
        private Event.Usage usage = Event.Usage.NONE;

        private Entry(long requestBytes) {
            this.requestBytes = requestBytes;
        }

        /** A call that the provider turns away, to be tried again, is no turn. */
        void countTurn() {
            synchronized (TokenBudget.this) {
                turns++;
            }
        }

        /** @param soFar the whole of this call */
        void count(Event.Usage soFar) {
            synchronized (TokenBudget.this) {
                usage = soFar;
            }
        }

        /** For a call that ended without its counts. One that was never answered may have had the longest answer. */
        void estimate(long replyBytes) {
            synchronized (TokenBudget.this) {
                usage = usage.atLeast(
                        requestBytes / BYTES_PER_TOKEN + Math.min(replyBytes / BYTES_PER_TOKEN, MAX_OUTPUT_TOKENS));
            }
        }

        @Override
        public void close() {
            synchronized (TokenBudget.this) {
                open.remove(this);
                ofEndedCalls = ofEndedCalls.plus(usage);
                log.emit(total());
                if (spent() > budget) {
                    stop(overspent());
                }
                TokenBudget.this.notifyAll();
            }
        }
    }

    /**
     * A call waits while those under way could use up the budget, at a token to each byte that they sent and the
     * longest answer. So however many come at once, only one can take the run past it.
     */
    synchronized Entry admit(long requestBytes) throws RequestRefused, InterruptedException {
        while (stopped == null
                && !open.isEmpty()
                && (spent() + reserved() >= budget || turns + open.size() >= maxTurns)) {
            wait();
        }
        if (spent() >= budget) {
            stop(overspent());
        }
        if (turns >= maxTurns) {
            stop("the agent needed more than max_turns (" + maxTurns + ")");
        }
        if (stopped != null) {
            throw RequestRefused.forbidden(stopped);
        }
        Entry entry = new Entry(requestBytes);
        open.add(entry);
        return entry;
    }

    /** Refuses all later calls, and has the run failed. The first reason stands. */
    synchronized void stop(String reason) {
        if (stopped == null) {
            stopped = reason;
            onStop.accept(reason);
            notifyAll();
        }
    }

    /** Admits nothing more, and returns the total once the calls under way have ended, or the time is up. */
    synchronized Event.Usage close(Duration patience) {
        boolean failed = stopped != null;
        stopped = requireNonNullElse(stopped, "the run has ended");
        notifyAll();
        Instant deadline = Instant.now().plus(patience);
        try {
            for (long left;
                    !open.isEmpty()
                            && (left = Duration.between(Instant.now(), deadline).toMillis()) > 0; ) {
                wait(left);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        open.forEach(entry -> entry.estimate(Long.MAX_VALUE));
        if (!failed && spent() > budget) {
            onStop.accept(overspent());
        }
        return total();
    }

    private Event.Usage total() {
        return open.stream().map(entry -> entry.usage).reduce(ofEndedCalls, Event.Usage::plus);
    }

    private long spent() {
        return total().total();
    }

    private long reserved() {
        return open.stream()
                .mapToLong(entry -> entry.requestBytes + MAX_OUTPUT_TOKENS)
                .sum();
    }

    private String overspent() {
        return "the run used up its budget: " + spent() + " tokens against budget.maxTokens of " + budget;
    }
}
