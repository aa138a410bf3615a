package dev.postern.common.secrets;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Recognizes placeholders that a person typed where a real secret has random characters. About one random value in a
 * million is mistaken for a placeholder.
 */
final class PlaceholderValues {
    /** Words that mark a placeholder, and the starts of the examples in GitHub's, Google's and Stripe's documentation. */
    private static final List<String> MARKERS = List.of(
            "example", "placeholder", "redacted", "16c7e42f292c", "1b4a2e778383", "sydagmwka4js", "4ec39hqlyjwd");

    /** As in {@code xxxxxxxx} and {@code 12345678}. */
    private static final int RUN = 8;

    /** Only this many characters are examined, so that filler after a real secret does not hide it. */
    private static final int FILLER_SPAN = 40;

    /** As in {@code your-token-here} and {@code NAME_OF_V2}. */
    private static final Pattern SEPARATED_WORDS = Pattern.compile("(?:(?:[a-z]++|[A-Z]++)?+\\d*+(?:[_.-]|$))++");

    private static final Pattern CAMEL_CASE =
            Pattern.compile("(?:[a-z]++\\d{0,3}+)?+(?:[A-Z][a-z]++\\d{0,3}+|[_.-][a-z]*+)++");

    /** A shorter random value would too often read as camel case. */
    private static final int SHORTEST_CAMEL_CASE = 36;

    private PlaceholderValues() {}

    static boolean isPlaceholder(String value) {
        return isFiller(value) || isWords(value);
    }

    static boolean isFiller(String value) {
        String lower = value.substring(0, Math.min(value.length(), FILLER_SPAN)).toLowerCase(Locale.ROOT);
        return MARKERS.stream().anyMatch(lower::contains) || hasRun(lower, 0) || hasRun(lower, 1);
    }

    static boolean isWords(String value) {
        return SEPARATED_WORDS.matcher(value).matches()
                || (value.length() >= SHORTEST_CAMEL_CASE
                        && CAMEL_CASE.matcher(value).matches());
    }

    private static boolean hasRun(String value, int step) {
        int length = 1;
        for (int at = 1; at < value.length() && length < RUN; at++) {
            length = value.charAt(at) - value.charAt(at - 1) == step ? length + 1 : 1;
        }
        return length == RUN;
    }
}
