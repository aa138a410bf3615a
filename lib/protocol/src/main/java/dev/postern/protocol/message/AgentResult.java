package dev.postern.protocol.message;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;

/** The supervisor's last message to the courier. It is sent when the agent has ended and the outbox is complete. */
public record AgentResult(int exitCode, String summary, Submission submission) implements CourierMessage {
    /** This is more than fits into a pull request. */
    public static final int MAX_SUMMARY_CHARS = 100_000;

    public AgentResult {
        summary = Text.truncate(requireNonNullElse(summary, ""), MAX_SUMMARY_CHARS);
    }

    @Override
    public FoundWork work() {
        return submission.work();
    }
}
