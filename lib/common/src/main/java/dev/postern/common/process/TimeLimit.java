package dev.postern.common.process;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs a step that hostile input could stall or drive out of memory, and reports either as a {@link RunFailure}. */
public final class TimeLimit {
    private TimeLimit() {}

    public static <T> T call(Duration limit, String what, Callable<T> step) throws RunFailure {
        FutureTask<T> task = new FutureTask<>(step);
        Thread.ofPlatform().daemon().start(task);
        try {
            return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw cause instanceof RunFailure failure ? failure : new RunFailure(what + " failed", cause);
        } catch (TimeoutException _) {
            throw new RunFailure(what + " ran out of time");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunFailure(what + " was interrupted", e);
        } finally {
            task.cancel(true);
        }
    }
}
