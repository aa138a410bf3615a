package dev.postern.protocol.event;

/**
 * One thing that an agent CLI reported in its output, in a form that is the same for every CLI.
 *
 * @param tool the CLI's own name for the tool; empty if no tool is involved
 * @param text the text of a message, or a tool's input or output
 */
public record Activity(Kind kind, String tool, String role, String text) {
    public enum Kind {
        TOOL_CALL,
        MESSAGE,
        TOOL_RESULT,
        RESULT,
        USAGE
    }
}
