package dev.postern.cli.output;

import dev.postern.common.RunFailure;

/** A mistake in the flags that picocli cannot see. It has the same exit code as those that picocli reports. */
public final class UsageFailure extends RunFailure {
    public UsageFailure(String reason) {
        super(reason);
    }
}
