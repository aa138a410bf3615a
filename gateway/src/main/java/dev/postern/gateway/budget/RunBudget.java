package dev.postern.gateway.budget;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.model.ModelPlan;
import dev.postern.sinks.EventLog;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts the run's tokens, cost and turns, and enforces its limits on them. */
public final class RunBudget {
    public static final int BYTES_PER_TOKEN = 4;

    /** The longest answer of any model that the CLIs use. */
    private static final long MAX_OUTPUT_TOKENS = 128_000;

    private final ModelPlan.Limits limits;
    private final long maxTokens;
    private final double maxCostUsd;
    private final int maxTurns;
    private final PriceList prices;
    private final EventLog log;
    private final Consumer<String> onStop;
    private final Set<Call> inFlight = new HashSet<>();
    private Event.Usage finishedUsage = Event.Usage.NONE;
    private int turns;
    private @Nullable String stopReason;
    private boolean isSuspended;

    public RunBudget(ModelPlan.Limits limits, PriceList prices, EventLog log, Consumer<String> onStop) {
        this.limits = limits;
        this.maxTokens = requireNonNullElse(limits.maxTokens(), Long.MAX_VALUE);
        this.maxCostUsd = requireNonNullElse(limits.maxCostUsd(), Double.POSITIVE_INFINITY);
        this.maxTurns = requireNonNullElse(limits.maxTurns(), Integer.MAX_VALUE);
        this.prices = prices;
        this.log = log;
        this.onStop = onStop;
    }

    /** The run has been stopped, or the agent has ended. The message says why. */
    public static final class Stopped extends Exception {
        private Stopped(String reason) {
            super(reason, null, false, false);
        }
    }

    /** One call, from its admission to the end of its reply. */
    public final class Call implements AutoCloseable {
        private final ModelRequest request;

        /** The most that the call can use: a token for each byte of the request, all written to the cache, and the longest answer. */
        private final Event.Usage worstCase;

        private Event.Usage usage = Event.Usage.NONE;
        private boolean isAbandoned;

        private Call(ModelRequest request) {
            this.request = request;
            this.worstCase = price(new TokenCounts(0, MAX_OUTPUT_TOKENS, 0, 0, request.bytes(), 0));
        }

        private Event.Usage price(TokenCounts counts) {
            return prices.usage(List.of(request.model()), counts, request.priceFactor());
        }

        /** Only a call that the provider begins to answer counts as a turn, so a retry does not. */
        public void countTurn() {
            synchronized (RunBudget.this) {
                turns++;
            }
        }

        /** @param soFar this call's total, which replaces the one before */
        public void count(Event.Usage soFar) {
            synchronized (RunBudget.this) {
                usage = soFar;
            }
        }

        /** For a call that was given up, and may have used the longest answer. */
        public void estimateLongestAnswer() {
            estimate(MAX_OUTPUT_TOKENS * BYTES_PER_TOKEN);
        }

        private void abandon() {
            if (!isAbandoned) {
                isAbandoned = true;
                estimateLongestAnswer();
            }
        }

        /** For a call that ended without all its token counts. */
        public void estimate(long replyBytes) {
            synchronized (RunBudget.this) {
                long input = usage.inputTokens() + usage.cachedTokens() > 0 ? 0 : request.likelyTokens();
                long output =
                        Math.max(0, Math.min(replyBytes / BYTES_PER_TOKEN, MAX_OUTPUT_TOKENS) - usage.outputTokens());
                Event.Usage priced = price(TokenCounts.of(input, output));
                usage = usage.plus(
                        new Event.Usage(0, 0, 0, priced.total(), 0, priced.costUsd(), priced.unpricedModels()));
            }
        }

        @Override
        public void close() {
            synchronized (RunBudget.this) {
                inFlight.remove(this);
                finishedUsage = finishedUsage.plus(usage);
                log.emit(total());
                if (exceedsLimit(total())) {
                    stop(limitReached());
                }
                RunBudget.this.notifyAll();
            }
        }
    }

    /**
     * A call waits while the calls in flight could use up the budget. However many calls come at once, a run can therefore
     * exceed its budget by at most one call.
     */
    public synchronized Call admit(ModelRequest request) throws Stopped, InterruptedException {
        while (isRunning()
                && !inFlight.isEmpty()
                && (reachesLimit(worstCase()) || turns + inFlight.size() >= maxTurns)) {
            wait();
        }
        throwIfStopped();
        if (reachesLimit(total())) {
            stop(limitReached());
        }
        if (turns >= maxTurns) {
            stop("the agent needed more than max_turns (" + maxTurns
                    + "); raise that limit, or give the agent a smaller task");
        }
        throwIfStopped();
        Call call = new Call(request);
        inFlight.add(call);
        return call;
    }

    /** Waits before a call is repeated, but no longer than the run lasts. */
    public synchronized void pause(Duration time) throws Stopped, InterruptedException {
        waitWhile(this::isRunning, time);
        throwIfStopped();
    }

    private boolean isRunning() {
        return stopReason == null && !isSuspended;
    }

    private void throwIfStopped() throws Stopped {
        if (!isRunning()) {
            throw new Stopped(requireNonNullElse(stopReason, "the agent has ended"));
        }
    }

    /** Refuses all later calls, and fails the run. Only the first reason is reported. */
    public synchronized void stop(String reason) {
        if (stopReason == null) {
            stopReason = reason;
            onStop.accept(reason);
            notifyAll();
        }
    }

    public synchronized void resume() {
        isSuspended = false;
    }

    /** Admits nothing until {@link #resume}, and returns the total once the calls in flight have ended, or the time is up. */
    public synchronized Event.Usage suspend(Duration timeout) {
        isSuspended = true;
        notifyAll();
        try {
            waitWhile(() -> !inFlight.isEmpty(), timeout);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        inFlight.forEach(Call::abandon);
        if (exceedsLimit(total())) {
            stop(limitReached());
        }
        return total();
    }

    private synchronized void waitWhile(BooleanSupplier condition, Duration timeout) throws InterruptedException {
        Instant deadline = Instant.now().plus(timeout);
        for (long left;
                condition.getAsBoolean()
                        && (left = Duration.between(Instant.now(), deadline).toMillis()) > 0; ) {
            wait(left);
        }
    }

    private Event.Usage total() {
        return inFlight.stream().map(call -> call.usage).reduce(finishedUsage, Event.Usage::plus);
    }

    private Event.Usage worstCase() {
        return inFlight.stream().map(call -> call.worstCase).reduce(finishedUsage, Event.Usage::plus);
    }

    private boolean reachesLimit(Event.Usage usage) {
        return usage.total() >= maxTokens || usage.cost() >= maxCostUsd;
    }

    private boolean exceedsLimit(Event.Usage usage) {
        return usage.total() > maxTokens || usage.cost() > maxCostUsd;
    }

    private String limitReached() {
        Event.Usage spent = total();
        if (spent.total() >= maxTokens) {
            return "the run used up its budget: " + spent.total() + " tokens against budget.maxTokens of " + maxTokens
                    + "; raise that limit, or give the agent a smaller task";
        }
        return "the run used up its budget: " + Text.dollars(spent.cost()) + " against "
                + (limits.costIsDefault() ? "the chart's run.budget.maxCostUsd of " : "budget.maxCostUsd of ")
                + Text.dollars(maxCostUsd)
                + (spent.unpricedModels().isEmpty()
                        ? ""
                        : ", with " + String.join(" and ", spent.unpricedModels())
                                + " at the provider's highest price, since the chart's run.prices has none for it")
                + "; set a higher budget.maxCostUsd in the recipe, or give the agent a smaller task";
    }
}
