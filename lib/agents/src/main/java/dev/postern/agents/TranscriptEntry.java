package dev.postern.agents;

/**
 * One item of a run's transcript.
 *
 * @param title Postern's own words for a step or a check, or the name of a tool; otherwise empty
 * @param text from the agent or its code; empty for a step
 */
public record TranscriptEntry(Kind kind, String title, String text) {
    public enum Kind {
        STEP,
        CHECK_PASSED,
        CHECK_FAILED,
        MESSAGE,
        /** A remark of the agent CLI itself. */
        NOTE,
        /** A line that is no event of any CLI, such as the output of the setup. */
        OUTPUT,
        TOOL_CALL,
        TOOL_RESULT
    }
}
