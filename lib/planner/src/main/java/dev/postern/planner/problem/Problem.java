package dev.postern.planner.problem;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;

/**
 * One reason why a run cannot start.
 *
 * @param field the path of the field to change, below the spec of whichever kind has it
 * @param message says what is wrong and what to change, and makes sense without the field
 */
public record Problem(Reason reason, String field, String message) {
    private static final int MAX_QUOTED_CHARS = 100;

    public static Problem limitExceeded(String field, String subject, long limit, String unit) {
        return new Problem(
                Reason.LIMIT_EXCEEDED, field, subject + " is " + Text.pastLimit(limit, unit) + ": make it smaller");
    }

    /** Returns the start of a user's text, in quotes and with its control characters escaped, for a message. */
    public static String quoted(String text) {
        return Json.write(Text.truncate(text, MAX_QUOTED_CHARS));
    }

    /** Whether this is about that field, or about anything inside it. */
    public boolean isAt(String path) {
        return field.equals(path) || field.startsWith(path + ".") || field.startsWith(path + "[");
    }
}
