package dev.postern.protocol.message;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import dev.postern.protocol.event.AgentReply;
import org.jspecify.annotations.Nullable;

/**
 * The supervisor's last message of a round. It is sent when the agent has ended and the outbox is complete.
 *
 * @param costUsd of all rounds so far, as the gateway counted it; null for a run without a gateway
 */
public record AgentResult(
        int exitCode,
        String summary,
        Submission submission,
        @Nullable Double costUsd,
        AgentReply reply) implements CourierMessage {
    /** This is more than fits into a pull request. */
    public static final int MAX_SUMMARY_CHARS = 100_000;

    public AgentResult {
        reply = requireNonNullElse(reply, AgentReply.NONE);
        summary = Text.truncate(requireNonNullElse(summary, ""), MAX_SUMMARY_CHARS);
    }

    public AgentResult(int exitCode, String summary, Submission submission) {
        this(exitCode, summary, submission, null, AgentReply.NONE);
    }

    public FoundWork work() {
        return submission.work();
    }
}
