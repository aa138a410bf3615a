package dev.postern.operator.spawner;

import dev.postern.operator.reconcile.Health;
import java.time.Duration;

/** @param recheckAfter the latest time at which the trigger wants its next reconcile */
public record TriggerResult(Health health, Duration recheckAfter) {
    /** For a trigger that has nothing to do until the spawner changes. */
    public static final TriggerResult IDLE = healthy(Duration.ofHours(1));

    public static TriggerResult healthy(Duration recheckAfter) {
        return new TriggerResult(new Health.Healthy(), recheckAfter);
    }

    public static TriggerResult unknown(Duration recheckAfter) {
        return new TriggerResult(new Health.Unknown(), recheckAfter);
    }
}
