package dev.postern.operator.reconcile;

import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.crds.Reason;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import dev.postern.planner.problem.Rejection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Whether a spawner or a campaign can do its work. Its conditions are derived from this. */
public sealed interface Health {
    /** What {@code stationRef} refers to may still be on its way, as part of the same sync. */
    static Failure of(Rejection rejection) {
        return rejection.field().equals(RecipeLookup.STATION_REF)
                ? new Waiting(rejection.reason(), rejection.explanation())
                : new Permanent(rejection.reason(), rejection.explanation());
    }

    /** @param message the failure's explanation, without any credential */
    static Failure ofForge(RunFailure failure, String message) {
        return switch (failure) {
            case TransientFailure limited
            when limited.retryAfter().isPositive() -> new Waiting(Reason.RATE_LIMITED, message);
            case TransientFailure _ -> new Transient(Reason.FORGE_UNAVAILABLE, message);
            case Unauthorized _ -> new Permanent(Reason.BAD_CREDENTIAL, message);
            default -> new Permanent(Reason.FORGE_REFUSED, message);
        };
    }

    /** Returns how long the forge asks to be left alone, or the usual time if that is longer. */
    static Duration retryAfter(RunFailure failure, Duration usual) {
        return failure instanceof TransientFailure limited
                ? Collections.max(List.of(limited.retryAfter(), usual))
                : usual;
    }

    record Healthy() implements Health {}

    /** The current spec has not been checked yet. */
    record Unknown() implements Health {}

    sealed interface Failure extends Health {
        Reason reason();

        String message();
    }

    /** Someone must change the spec, the recipe or a credential. The object is {@code Stalled}. */
    record Permanent(Reason reason, String message) implements Failure {}

    /** It waits for something known, such as a missing recipe or the end of a rate limit. */
    record Waiting(Reason reason, String message) implements Failure {}

    /** A call failed and may succeed when it is retried. */
    record Transient(Reason reason, String message) implements Failure {}
}
