package dev.postern.protocol;

/** Fits text into other systems' limits. */
public final class Text {
    private Text() {}

    /** At most {@code limit} chars, ending in an ellipsis if any were dropped, and never half a character. */
    public static String cut(String text, int limit) {
        if (text.length() <= limit) {
            return text;
        }
        int end = Character.isHighSurrogate(text.charAt(limit - 2)) ? limit - 2 : limit - 1;
        return text.substring(0, end) + "…";
    }

    /** One line of bounded length, without control characters: safe in a log, a terminal and a termination message. */
    public static String reason(String text) {
        return cut(text.replaceAll("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip(), 700);
    }
}
