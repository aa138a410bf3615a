package dev.postern.protocol.event;

/**
 * One thing that a line of a CLI reports, in terms that are the same for all of them.
 *
 * @param tool the CLI's own name for it; empty where none is involved
 * @param text the words, or what a tool was given or gave back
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
