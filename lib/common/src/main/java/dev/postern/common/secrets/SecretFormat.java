package dev.postern.common.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The shape of one kind of secret.
 *
 * @param prefixes what a match can start with: at least two bytes each, which let a search skip most text
 */
public record SecretFormat(String name, List<String> prefixes, Pattern pattern, Check check, Extent extent) {
    /** No pattern or check reads further ahead, so a stream can be searched in overlapping pieces. */
    public static final int MAX_MATCH = 2048;

    /** No pattern or check reads further back than this. */
    static final int MAX_LOOKBEHIND = 64;

    public static final List<SecretFormat> WELL_KNOWN = Stream.concat(
                    PrivateKeyFormats.all().stream(), TokenFormats.all().stream())
            .toList();

    /** Tells a secret from a placeholder or an identifier that the pattern also matches. */
    @FunctionalInterface
    public interface Check {
        boolean isSecret(String text, MatchResult match);
    }

    /** Finds where a secret ends, which for a long one is past the end of its match. */
    @FunctionalInterface
    public interface Extent {
        int end(String text, MatchResult match);
    }

    /** Searches see bytes as ISO 8859-1, so that any file can be searched. */
    public static SecretFormat exactly(String name, String value) {
        String bytes = new String(value.getBytes(UTF_8), ISO_8859_1);
        return new SecretFormat(
                name,
                List.of(bytes.substring(0, Math.min(bytes.length(), 16))),
                Pattern.compile(bytes.substring(0, Math.min(bytes.length(), MAX_MATCH)), Pattern.LITERAL),
                (_, _) -> true,
                (text, match) -> endOfCommonPrefix(text, match.start(), bytes));
    }

    private static int endOfCommonPrefix(String text, int start, String value) {
        int end = start;
        while (end < Math.min(text.length(), start + value.length()) && text.charAt(end) == value.charAt(end - start)) {
            end++;
        }
        return end;
    }
}
