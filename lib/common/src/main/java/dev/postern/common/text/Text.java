package dev.postern.common.text;

import static java.util.stream.Collectors.joining;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Small text operations that several programs need. */
public final class Text {
    private static final int MAX_LISTED = 3;
    private static final int MAX_LISTED_CHARS = 120;

    private static final Pattern INVISIBLE = Pattern.compile(
            "[\\p{Cf}\\p{Cc}\\x{34F}\\x{115F}\\x{1160}\\x{3164}\\x{FFA0}\\x{FE00}-\\x{FE0F}\\x{E0000}-\\x{E0FFF}&&[^\n\t]]");

    private Text() {}

    /** The same as {@link #escapeControls}, and for every other character that cannot be seen. It is for code, in which those can change the meaning. */
    public static String escapeInvisible(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(hidden -> "\\\\u%04x".formatted(hidden.group().codePointAt(0)))
                .replace("\u2028", "\\u2028")
                .replace("\u2029", "\\u2029");
    }

    /** Writes control characters as escapes, so that a reader sees what the text really holds. */
    public static String escapeControls(String text) {
        StringBuilder escaped = new StringBuilder();
        int copied = 0;
        for (int index = 0; index < text.length(); index++) {
            if (isControl(text.charAt(index))) {
                escaped.append(text, copied, index)
                        .append("\\u")
                        .append(HexFormat.of().toHexDigits(text.charAt(index)));
                copied = index + 1;
            }
        }
        return copied == 0 ? text : escaped.append(text, copied, text.length()).toString();
    }

    /** This includes the characters that change the direction of text. A regular expression is too slow for a long transcript. */
    private static boolean isControl(char c) {
        return (Character.isISOControl(c) && c != '\n' && c != '\t')
                || (c >= 0x202a && c <= 0x202e)
                || (c >= 0x2066 && c <= 0x2069);
    }

    /** Removes invisible characters, and normalizes line endings. */
    public static String visible(String text) {
        return INVISIBLE.matcher(text.replaceAll("\r\n?", "\n")).replaceAll("");
    }

    /** At most {@code limit} chars, ending in an ellipsis if any were dropped, and never half a character. */
    public static String truncate(String text, int limit) {
        if (text.length() <= limit) {
            return text;
        }
        int end = Character.isHighSurrogate(text.charAt(limit - 2)) ? limit - 2 : limit - 1;
        return text.substring(0, end) + "…";
    }

    /** Such as "a, b, c and 7 more". */
    public static String shortList(List<String> names) {
        String first = names.stream()
                .limit(MAX_LISTED)
                .map(name -> truncate(name, MAX_LISTED_CHARS))
                .collect(joining(", "));
        return names.size() > MAX_LISTED ? first + " and " + (names.size() - MAX_LISTED) + " more" : first;
    }

    /**
     * Removes the byte order mark or trailing newline that an editor or {@code echo} adds to a token. A value of
     * several lines, such as a PEM file, stays as it is.
     */
    public static String trimSecret(String saved) {
        String trimmed = saved.replaceAll("\\A\uFEFF|(?<![\r\n])[\r\n]++\\z", "");
        return trimmed.contains("\n") ? saved : trimmed;
    }

    /** Such as "past the limit of 1,000 entries". */
    public static String pastLimit(long limit, String unit) {
        return String.format(Locale.ROOT, "past the limit of %,d %s", limit, unit);
    }

    public static String sha256(byte[] content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** One line of bounded length, without control characters: safe in a log, a terminal and a termination message. */
    public static String singleLine(String text) {
        return truncate(text.replaceAll("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip(), 500);
    }

    /** Formats an amount in US dollars to the cent, or with four decimals if it is less than a cent. */
    public static String dollars(double amount) {
        return String.format(Locale.ROOT, amount > 0 && amount < 0.01 ? "$%.4f" : "$%.2f", amount);
    }
}
