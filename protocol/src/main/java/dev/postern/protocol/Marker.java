package dev.postern.protocol;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * The supervisor's one message on the line, sent when the agent is gone and the outbox is complete.
 *
 * @param commit the tip of the bundle; null if there is nothing to deliver
 * @param problem why the commits could not be bundled
 */
public record Marker(
        int exitCode,
        @Nullable String commit,
        String summary,
        int uncommittedFiles,
        @Nullable String problem) {
    public static final int LINE_PORT = 17678;

    /** More than fits in a pull request. */
    public static final int MAX_SUMMARY_CHARS = 100_000;

    /** Holds the longest summary even if JSON escapes all of it. */
    public static final int MAX_BYTES = 1 << 20;

    public Marker {
        summary = Text.cut(requireNonNullElse(summary, ""), MAX_SUMMARY_CHARS);
    }
}
