package dev.postern.protocol.message;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The supervisor's last message to the courier, sent when the agent is gone and the outbox is complete.
 *
 * @param deliverEdits whether the uncommitted edits are to be delivered, and not only kept
 * @param obstacle why nothing may be delivered although the agent succeeded; null if nothing stands in the way
 */
public record AgentResult(
        int exitCode,
        String summary,
        FoundWork work,
        boolean deliverEdits,
        int uncommittedFiles,
        @Nullable String obstacle)
        implements CourierMessage {
    /** More than fits in a pull request. */
    public static final int MAX_SUMMARY_CHARS = 100_000;

    public AgentResult {
        summary = Text.truncate(requireNonNullElse(summary, ""), MAX_SUMMARY_CHARS);
    }

    /** The line that is meant for the pull request. */
    public Optional<WorkLine> toDeliver() {
        return Optional.ofNullable(deliverEdits && work.edits() != null ? work.edits() : work.commits());
    }

    /** What is left when that line has been delivered. */
    public FoundWork rest() {
        return new FoundWork(null, deliverEdits ? null : work.edits(), work.others());
    }
}
