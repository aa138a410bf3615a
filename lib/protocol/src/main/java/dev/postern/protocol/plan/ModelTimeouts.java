package dev.postern.protocol.plan;

import java.time.Duration;

/** How long the gateway and the agent CLIs wait for a model. */
public final class ModelTimeouts {
    /** The gateway gives up on a call after this long without a byte. */
    public static final Duration SILENCE = Duration.ofMinutes(10);

    /** The gateway repeats a call for this long while the provider is too busy for it. */
    public static final Duration OVERLOAD = Duration.ofMinutes(15);

    /** A CLI waits longer than both together, because a call that it drops is still sent and paid for. */
    public static final Duration CLI = Duration.ofMinutes(30);

    private ModelTimeouts() {}
}
