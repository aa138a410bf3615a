package dev.postern.operator.spawner.issues.claims;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import org.jspecify.annotations.Nullable;

/** Keeps the first failure that concerns only one issue until the end of a poll, so that the other issues are still served. */
public final class DeferredFailure {
    private @Nullable RunFailure first;

    public interface Step {
        void run() throws RunFailure;
    }

    /** A failure that would recur for every other issue is thrown at once. */
    public void attempt(Step step) throws RunFailure {
        try {
            step.run();
        } catch (TransientFailure | Unauthorized e) {
            throw e;
        } catch (RunFailure e) {
            if (Thread.currentThread().isInterrupted()) {
                throw e;
            }
            first = requireNonNullElse(first, e);
        }
    }

    public void rethrow() throws RunFailure {
        if (first != null) {
            throw first;
        }
    }
}
