package dev.postern.supervisor;

import org.jspecify.annotations.Nullable;

/**
 * How the agent ended.
 *
 * @param failure null exactly when the exit code is 0
 * @param summary the agent's closing words, if its CLI has such a thing
 */
record Ending(int exitCode, @Nullable String failure, String summary) {
    static Ending succeeded(String summary) {
        return new Ending(0, null, summary);
    }

    static Ending failed(int exitCode, String reason) {
        return new Ending(exitCode == 0 ? 1 : exitCode, reason, "");
    }
}
