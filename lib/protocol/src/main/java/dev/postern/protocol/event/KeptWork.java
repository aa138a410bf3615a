package dev.postern.protocol.event;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.postern.common.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes the undelivered work that was kept, or says why none was.
 *
 * @param start the commit that the kept bundle builds on
 * @param commit the tip of the kept bundle; null if nothing was kept
 * @param withoutEdits the agent's own last commit, if it is undelivered and uncommitted edits are kept on top of it
 * @param reason what the kept work lacks and why, or why nothing was kept
 * @param others the lines of work beside the one that was meant for the pull request
 * @param archived whether the archive has this copy, and the courier's log does not
 * @param trimmed whether some of the work was left out to stay within {@link #MAX_BUNDLE_BYTES}
 */
public record KeptWork(
        @Nullable String start,
        @Nullable String commit,
        @Nullable String withoutEdits,
        @Nullable String reason,
        List<Other> others,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean archived,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean trimmed) {
    /** The bundle and the summary must fit into one Secret and, in Base64, into the container's log. */
    public static final int MAX_BUNDLE_BYTES = 700 << 10;

    public static final KeptWork NOTHING = new KeptWork(null, null, null, null, List.of(), false, false);

    /** @param commit its tip in the kept bundle; null if it could not be kept */
    public record Other(String name, @Nullable String commit) {
        public Other {
            requireNonNull(name);
        }
    }

    public KeptWork {
        others = List.copyOf(requireNonNullElse(others, List.of()));
        reason = reason == null ? null : Text.singleLine(reason);
    }

    public static KeptWork of(String start, String commit) {
        return of(start, commit, null);
    }

    public static KeptWork of(String start, String commit, @Nullable String withoutEdits) {
        return new KeptWork(start, commit, withoutEdits, null, List.of(), false, false);
    }

    public static KeptWork lost(String reason) {
        return NOTHING.withReason(reason);
    }

    /** Adds a reason in front of the existing ones. */
    public KeptWork withReason(String first) {
        return new KeptWork(
                start, commit, withoutEdits, reason == null ? first : first + "; " + reason, others, archived, trimmed);
    }

    public KeptWork withOthers(List<Other> lines) {
        return new KeptWork(start, commit, withoutEdits, reason, lines, archived, trimmed);
    }

    public KeptWork inArchive() {
        return new KeptWork(start, commit, withoutEdits, reason, others, true, trimmed);
    }

    public KeptWork withTrimmed(boolean value) {
        return new KeptWork(start, commit, withoutEdits, reason, others, archived, value);
    }

    /** For work that the courier kept but that the operator could not store. */
    public KeptWork notStored(String why) {
        return lost(why)
                .withOthers(others.stream()
                        .map(other -> new Other(other.name(), null))
                        .toList());
    }
}
