package dev.postern.protocol.event;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether undelivered work was kept.
 *
 * @param commit the tip of the kept bundle; null if nothing was kept
 * @param withoutEdits the agent's own last commit, if it is undelivered and uncommitted edits are kept on top of it
 * @param reason what the kept work lacks and why, or why nothing was kept
 * @param others the lines of work beside the one that was meant for the pull request
 */
public record KeptWork(
        @Nullable String start,
        @Nullable String commit,
        @Nullable String withoutEdits,
        @Nullable String reason,
        List<Other> others) {
    /** With the summary, it must fit a Secret, and in Base64 a container's log. */
    public static final int MAX_BUNDLE_BYTES = 700 << 10;

    /** The keys of the Secret. Users' clusters store these, so they cannot change without a migration. */
    public static final String BUNDLE = "work.bundle";

    public static final String SUMMARY = "summary";

    /** @param commit its tip in the kept bundle; null if it could not be kept */
    public record Other(String name, @Nullable String commit) {}

    public KeptWork {
        others = requireNonNullElse(others, List.of());
        reason = reason == null ? null : Text.singleLine(reason);
    }

    public static KeptWork lost(String reason) {
        return new KeptWork(null, null, null, reason, List.of());
    }

    /** Puts one more reason before those that it has. */
    public KeptWork withReason(String first) {
        return new KeptWork(start, commit, withoutEdits, reason == null ? first : first + "; " + reason, others);
    }

    /** For work that the courier kept but that could not be stored. */
    public KeptWork notStored(String why) {
        return new KeptWork(
                null,
                null,
                null,
                why,
                others.stream().map(other -> new Other(other.name(), null)).toList());
    }
}
