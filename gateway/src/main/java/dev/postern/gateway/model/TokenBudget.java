package dev.postern.gateway.model;

import static java.util.Objects.requireNonNullElse;

import dev.postern.protocol.event.Event;
import dev.postern.sinks.EventLog;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts the run's tokens and turns, and enforces its limits on them. */
final class TokenBudget {
    /** The longest answer of any model. */
    private static final long MAX_OUTPUT_TOKENS = 128_000;

    private static final int BYTES_PER_TOKEN = 4;

    private final long maxTokens;
    private final int maxTurns;
    private final EventLog log;
    private final Consumer<String> onStop;
    private final Set<Call> inFlight = new HashSet<>();
    private Event.Usage finishedUsage = Event.Usage.NONE;

    private int turns;
    private @Nullable String stopReason;

    TokenBudget(@Nullable Long maxTokens, @Nullable Integer maxTurns, EventLog log, Consumer<String> onStop) {
        this.maxTurns = requireNonNullElse(maxTurns, Integer.MAX_VALUE);
        this.maxTokens = requireNonNullElse(maxTokens, Long.MAX_VALUE);
        this.log = log;
        this.onStop = onStop;
    }

    /** One call, from its admission to the end of its reply. */
    final class Call implements AutoCloseable {
        private final long requestBytes;
        private Event.Usage usage = Event.Usage.NONE;

        private Call(long requestBytes) {
            this.requestBytes = requestBytes;
        }

        /** Only a call that the provider accepts counts as a turn, so a retry does not. */
        void countTurn() {
            synchronized (TokenBudget.this) {
                turns++;
            }
        }

        /** @param soFar this call's total, which replaces the one before */
        void count(Event.Usage soFar) {
            synchronized (TokenBudget.this) {
                usage = soFar;
            }
        }

        /** For a call that ended without its token counts. One that was never answered may have used the longest answer. */
        void estimate(long replyBytes) {
            synchronized (TokenBudget.this) {
                usage = usage.atLeast(
                        requestBytes / BYTES_PER_TOKEN + Math.min(replyBytes / BYTES_PER_TOKEN, MAX_OUTPUT_TOKENS));
            }
        }

        @Override
        public void close() {
            synchronized (TokenBudget.this) {
                inFlight.remove(this);
                finishedUsage = finishedUsage.plus(usage);
                log.emit(total());
                if (spent() > maxTokens) {
                    stop(budgetExceeded());
                }
                TokenBudget.this.notifyAll();
            }
        }
    }

    /**
     * A call waits while the calls in flight could use up the budget, at one token for each request byte plus the longest
     * answer. However many calls come at once, a run can therefore exceed its budget by at most one call.
     */
    synchronized Call admit(long requestBytes) throws RequestRefused, InterruptedException {
        while (stopReason == null
                && !inFlight.isEmpty()
                && (spent() + reserved() >= maxTokens || turns + inFlight.size() >= maxTurns)) {
            wait();
        }
        if (spent() >= maxTokens) {
            stop(budgetExceeded());
        }
        if (turns >= maxTurns) {
            stop("the agent needed more than max_turns (" + maxTurns
                    + "); raise that limit, or give the agent a smaller task");
        }
        if (stopReason != null) {
            throw RequestRefused.forbidden(stopReason);
        }
        Call call = new Call(requestBytes);
        inFlight.add(call);
        return call;
    }

    /** Refuses all later calls, and fails the run. Only the first reason is reported. */
    synchronized void stop(String reason) {
        if (stopReason == null) {
            stopReason = reason;
            onStop.accept(reason);
            notifyAll();
        }
    }

    /** Admits nothing more, and returns the total once the calls in flight have ended, or the time is up. */
    synchronized Event.Usage close(Duration timeout) {
        boolean failed = stopReason != null;
        stopReason = requireNonNullElse(stopReason, "the run has ended");
        notifyAll();
        Instant deadline = Instant.now().plus(timeout);
        try {
            for (long left;
                    !inFlight.isEmpty()
                            && (left = Duration.between(Instant.now(), deadline).toMillis()) > 0; ) {
                wait(left);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        inFlight.forEach(call -> call.estimate(Long.MAX_VALUE));
        if (!failed && spent() > maxTokens) {
            onStop.accept(budgetExceeded());
        }
        return total();
    }

    private Event.Usage total() {
        return inFlight.stream().map(call -> call.usage).reduce(finishedUsage, Event.Usage::plus);
    }

    private long spent() {
        return total().total();
    }

    private long reserved() {
        return inFlight.stream()
                .mapToLong(call -> call.requestBytes + MAX_OUTPUT_TOKENS)
                .sum();
    }

    private String budgetExceeded() {
        return "the run used up its budget: " + spent() + " tokens against budget.maxTokens of " + maxTokens
                + "; raise that limit, or give the agent a smaller task";
    }
}
