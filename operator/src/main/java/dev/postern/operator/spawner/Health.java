package dev.postern.operator.spawner;

import dev.postern.crds.Reason;

/** Whether a trigger works. The spawner's conditions are derived from the health of all its triggers. */
public sealed interface Health {
    record Healthy() implements Health {}

    /** The trigger has not checked the current spec yet. */
    record Unknown() implements Health {}

    sealed interface Failure extends Health {
        Reason reason();

        String message();
    }

    /** Someone must change the spec, the recipe or a credential. The spawner is {@code Stalled}. */
    record Permanent(Reason reason, String message) implements Failure {}

    /** The trigger waits for something known, such as a missing recipe or the end of a rate limit. */
    record Waiting(Reason reason, String message) implements Failure {}

    /** A call failed and may succeed when it is retried. */
    record Transient(Reason reason, String message) implements Failure {}
}
