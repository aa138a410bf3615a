package dev.postern.protocol.model;

import java.time.Duration;

/** How long the gateway and the agent CLIs wait for a model. */
public enum ModelTimeout {
    /** The gateway gives up on a call after this long without a byte. */
    SILENCE(10),
    /** The gateway repeats a call for this long while the provider is too busy for it. */
    OVERLOAD(15),
    /** A CLI waits longer than both together, because a call that it drops is still sent and paid for. */
    CLI(30);

    private final int minutes;

    ModelTimeout(int minutes) {
        this.minutes = minutes;
    }

    public Duration duration() {
        return Duration.ofMinutes(minutes);
    }
}
