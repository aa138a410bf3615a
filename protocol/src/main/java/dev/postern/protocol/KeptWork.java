package dev.postern.protocol;

import org.jspecify.annotations.Nullable;

/**
 * Whether undelivered work was kept.
 *
 * @param commit the tip of the kept bundle; null if nothing was kept
 * @param withoutEdits the agent's own last commit, if it is undelivered and uncommitted edits are kept on top of it
 * @param reason why some or all of the work was not kept
 */
public record KeptWork(
        @Nullable String start,
        @Nullable String commit,
        @Nullable String withoutEdits,
        @Nullable String reason) {
    /** With the summary, it must fit a Secret, and in Base64 a container's log. */
    public static final int MAX_BUNDLE_BYTES = 700 << 10;

    /** The keys of the Secret. Users' clusters store these, so they cannot change without a migration. */
    public static final String BUNDLE = "work.bundle";

    public static final String SUMMARY = "summary";

    public static KeptWork lost(String reason) {
        return new KeptWork(null, null, null, Text.reason(reason));
    }
}
