package dev.postern.common.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * The secrets that are one word, and so can be masked in a line without harming what is around them.
 *
 * <p>Group 1 of each pattern is the token's random part. Lengths are ranges where a vendor has changed them, or says
 * that it may.
 */
final class TokenFormats {
    private static final String BASE62 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

    /** Escape sequences that end in a letter or a digit, after which a new word starts. */
    private static final String ESCAPE = String.join(
            "|",
            "\\\\[a-z]|\\\\x?\\p{XDigit}{1,3}|\\\\u\\p{XDigit}{4}", // in a string
            "[%=]\\p{XDigit}{2}|%25\\p{XDigit}{2}", // in a URL or a mail
            "\\[[\\d;?]{0,32}[mKGHJhl]|\\(B", // a terminal's colour or cursor code
            "\\s-[A-Za-z]"); // a command's option

    private static final Pattern WORD_START = Pattern.compile("(?<!\\p{Alnum})|(?<=" + ESCAPE + ")");

    /** For a prefix of letters alone, which Base64 holds by chance. */
    private static final String OUTSIDE_BASE64 = "(?<!\\p{Alnum}[+/_-])";

    /** An App's token has some 520 characters. GitHub does not promise their layout, so the length is enough. */
    private static final String LONG = "[\\w.-]{300}";

    private TokenFormats() {}

    static List<SecretFormat> all() {
        return List.of(
                distinctive("an age key", "AGE-SECRET", "AGE-SECRET-KEY-(?:PQ-)?1([02-9AC-HJ-NP-Z]{58})"),
                checksummed("a GitHub token", "ghp_ gho_ ghu_ ghr_", "gh[pour]_(\\p{Alnum}{36,255})"),
                checksummed("a GitHub token", "ghs_", "ghs_(?!" + LONG + ")(\\p{Alnum}{36,255})"),
                word("a GitHub token", "ghs_", "ghs_(?=\\d{1,12}_eyJ|" + LONG + ")[\\w.-]{20,1500}([\\w.-]{39}[\\w-])"),
                distinctive("a GitHub token", "github_pat_", "github_pat_(\\w{82,255})"),
                word(
                        "a GitLab token",
                        "glpat- gldt- glrt-",
                        "gl(?:pat|dt|rt)-([\\w-]{20,300}+)(?:(?:\\.[0-9a-z]{2})?\\.[0-9a-z]{9}(?!\\w))?"),
                // The lookahead excludes words such as ASIANDEVELOPMENTBANK and ASIAPACIFICCOUNTRIES.
                format(
                        "an AWS access key",
                        "AKIA ASIA",
                        OUTSIDE_BASE64 + "(?:AKIA|ASIA(?![NP][A-Z]{15}))([A-Z0-9]{16})(?![\\p{Alnum}+/])",
                        (text, match) -> startsWord(text, match) && !PlaceholderValues.isFiller(match.group(1))),
                distinctive("an Anthropic key", "sk-ant-", "sk-ant-[a-z]{2,6}\\d\\d-([\\w-]{32,255})"),
                word("an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", "sk-[a-z]++-([\\w-]{40,255})"),
                distinctive("an OpenAI key", "sk-", "sk-(\\p{Alnum}{20}T3BlbkFJ\\p{Alnum}{20})"),
                word("a Google API key", "AIza", OUTSIDE_BASE64 + "AIza([\\w-]{35})(?![\\w+/-])"),
                distinctive("a Slack token", "xox", "xox[abeprs]-(?:\\d{1,14}+-){1,4}(\\p{Alnum}{18,255})"),
                word("a Stripe key", "sk_live_ rk_live_", "[sr]k_live_(\\p{Alnum}{24,255})"),
                checksummed("an npm token", "npm_", "npm_(\\p{Alnum}{36,255})"),
                // The token is a macaroon, of which only the signature at the end is random.
                distinctive("a PyPI token", "pypi-Ag", "pypi-AgEIcHlwaS5vcmc[\\w-]{10,1000}([\\w-]{40})"),
                distinctive("a Docker token", "dckr_pat_", "dckr_pat_([\\w-]{27,255})"),
                word("a SendGrid key", "SG.", "SG\\.[\\w-]{22}\\.([\\w-]{43})(?![\\w-])"));
    }

    /** For a token whose prefix cannot be the end of an ordinary word. */
    private static SecretFormat distinctive(String name, String prefixes, String pattern) {
        return format(name, prefixes, pattern, (_, match) -> !PlaceholderValues.isPlaceholder(match.group(1)));
    }

    /** For a prefix that may be the end of a word, as in {@code highs_} and {@code task_live_}. */
    private static SecretFormat word(String name, String prefixes, String pattern) {
        return format(name, prefixes, pattern, TokenFormats::isRandomWord);
    }

    /** A right checksum proves a token wherever it stands. A wrong one proves nothing, since it may hide one typo. */
    private static SecretFormat checksummed(String name, String prefixes, String pattern) {
        return format(
                name, prefixes, pattern, (text, match) -> hasChecksum(match.group(1)) || isRandomWord(text, match));
    }

    private static SecretFormat format(String name, String prefixes, String pattern, SecretFormat.Check check) {
        return new SecretFormat(
                name, List.of(prefixes.split(" ")), Pattern.compile(pattern), check, (_, match) -> match.end());
    }

    private static boolean isRandomWord(String text, MatchResult match) {
        return startsWord(text, match) && !PlaceholderValues.isPlaceholder(match.group(1));
    }

    private static boolean startsWord(String text, MatchResult match) {
        return WORD_START
                .matcher(text)
                .region(match.start(), match.end())
                .useTransparentBounds(true)
                .lookingAt();
    }

    /** GitHub and npm follow 30 random characters with their CRC-32, as six digits in base 62. */
    private static boolean hasChecksum(String body) {
        CRC32 crc = new CRC32();
        crc.update(body.getBytes(ISO_8859_1), 0, 30);
        return crc.getValue()
                == body.substring(30, 36)
                        .chars()
                        .mapToLong(BASE62::indexOf)
                        .reduce(0, (sum, digit) -> sum * 62 + digit);
    }
}
