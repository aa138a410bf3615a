package dev.postern.protocol.event;

import static java.util.Objects.requireNonNull;

/** How one check ended in the verifier. */
public record CheckResult(String name, boolean passed, long seconds) {
    public CheckResult {
        requireNonNull(name);
    }
}
