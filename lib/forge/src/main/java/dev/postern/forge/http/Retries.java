package dev.postern.forge.http;

import dev.failsafe.ExecutionContext;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.postern.common.RunFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Retries transient failures until a deadline. It waits with exponential backoff, or longer if the server asks.
 *
 * @param onRetry receives the reason for each failure that is retried
 * @param stopped once it is true, a step is attempted once and not retried
 */
public record Retries(Instant deadline, Consumer<String> onRetry, BooleanSupplier stopped) {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(20);

    public interface Step<T> {
        T run() throws RunFailure;
    }

    public Retries(Instant deadline, Consumer<String> onRetry) {
        this(deadline, onRetry, () -> false);
    }

    public Retries limitedTo(Duration time) {
        return until(Instant.now().plus(time));
    }

    public Retries until(Instant otherDeadline) {
        return new Retries(otherDeadline, onRetry, stopped);
    }

    /** A step that writes must first check whether an earlier attempt succeeded, since only its response may have been lost. */
    public <T> T get(Step<T> step) throws RunFailure {
        return get(TransientFailure.class::isInstance, step);
    }

    /** Retries the failures that match, and no others. */
    public <T> T get(Predicate<RunFailure> isRetried, Step<T> step) throws RunFailure {
        RetryPolicy<T> policy = RetryPolicy.<T>builder()
                .handleIf(failure -> failure instanceof RunFailure ours && isRetried.test(ours))
                .abortOn(failure -> Instant.now()
                        .plus(retryAfter(failure))
                        .plus(FIRST_PAUSE)
                        .isAfter(deadline))
                .abortOn(_ -> stopped.getAsBoolean())
                .withMaxRetries(-1)
                .withDelayFn(context -> pause(context.getAttemptCount(), context.getLastException()))
                .onRetryScheduled(event -> onRetry.accept(RunFailure.describe(event.getLastException())))
                .build();
        try {
            return Failsafe.with(policy).get((ExecutionContext<T> attempt) -> {
                // The stop may have come during the pause.
                if (attempt.isRetry() && stopped.getAsBoolean()) {
                    throw attempt.<RunFailure>getLastException();
                }
                return step.run();
            });
        } catch (FailsafeException e) {
            throw e.getCause() instanceof RunFailure failure ? failure : new RunFailure("interrupted", e);
        }
    }

    private static Duration retryAfter(@Nullable Throwable failure) {
        return failure instanceof TransientFailure limited ? limited.retryAfter() : Duration.ZERO;
    }

    private Duration pause(int attempts, Throwable failure) {
        long backoff = Math.min(FIRST_PAUSE.toMillis() << Math.min(attempts - 1, 10), LONGEST_PAUSE.toMillis());
        long jittered = Math.min(
                ThreadLocalRandom.current().nextLong(backoff / 2, backoff),
                Duration.between(Instant.now(), deadline).toMillis());
        return Duration.ofMillis(Math.max(jittered, retryAfter(failure).toMillis()));
    }
}
