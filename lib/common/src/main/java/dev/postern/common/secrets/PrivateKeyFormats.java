package dev.postern.common.secrets;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Private keys as PEM, OpenSSH, PGP and PuTTY write them. A header alone is in much ordinary code, so Base64 must follow. */
final class PrivateKeyFormats {
    private static final String LABEL = " [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----";
    private static final String BASE64 = "[A-Za-z0-9+/]";

    /** What stands between the lines of a key in a string, a comment or YAML. */
    private static final String QUOTING = "(?:\\\\[rn]|[\\s\"'`+,.\\\\#*/>]){0,80}+";

    private static final String HEADERS = "(?:[A-Z][\\w-]{1,20}: [^\\n\\\\]{0,80}+" + QUOTING + "){0,4}+";

    /** Documentation cuts a key short. The first line of an RSA or OpenSSH key holds nothing private. */
    private static final String ABBREVIATED = "(?:MII[C-Z]|b3Blbn)" + BASE64
            + "{0,70}+(?:\\\\[rn]|[\\s(\\[<]){0,20}+(?:\\.\\.\\.|\\xE2\\x80\\xA6|-----END)";

    /** A whole line of a key with any code around it, as in one call or one command for each line. */
    private static final String WRAPPED_LINE = "[^\\n]{0,60}+\\n[^\\n]{0,60}?(?<!" + BASE64 + ")" + BASE64
            + "{64,70}+[^\\n]{0,60}+\\n[^\\n]{0,60}?" + BASE64 + "{40}";

    private static final Pattern PEM = Pattern.compile("-----BEGIN" + LABEL
            + "(?:" + QUOTING + HEADERS + "(?!" + ABBREVIATED + ")(?<line>" + BASE64 + "{40,76}+)"
            + "|" + WRAPPED_LINE + "|\\r?\\n[A-Za-z0-9+/=]{20,39}\\r?\\n(?=" + BASE64 + "{20}))[^-]{0,400}");

    private static final Pattern PUTTY =
            Pattern.compile("Private-Lines: \\d{1,3}\\r?\\n(?<line>" + BASE64 + "{40,64})");

    /** The end of a key, or the start of another, which shows that it has none. */
    private static final Pattern BOUNDARY =
            Pattern.compile("(?<end>-----END" + LABEL + "|Private-MAC: \\p{XDigit}*+)|-----BEGIN|Private-Lines: ");

    /** A whole line of a key, or a short one that padding or a line's end shows to be its last. */
    private static final Pattern NEXT_LINE =
            Pattern.compile(QUOTING + "(?:[A-Za-z0-9+/=]{20,}+|" + BASE64 + "{1,19}+(?:=++|(?=\\r?\\n|\\\\n|\\z)))");

    private static final Pattern CROSSED_OUT = Pattern.compile("(?i)x{12}|example");

    private static final int LONGEST_KEY = 64 << 10;

    private PrivateKeyFormats() {}

    static List<SecretFormat> all() {
        return List.of(format("-----BEGIN", PEM), format("Private-Lines: ", PUTTY));
    }

    private static SecretFormat format(String prefix, Pattern pattern) {
        return new SecretFormat(
                "a private key", List.of(prefix), pattern, (_, match) -> hasKeyMaterial(match), PrivateKeyFormats::end);
    }

    /** A run of one letter does not mark a placeholder here, because a real key has such runs for its zero bytes. */
    private static boolean hasKeyMaterial(MatchResult match) {
        String line = match.group("line");
        return line == null
                || !(PlaceholderValues.isWords(line)
                        || CROSSED_OUT.matcher(line).find());
    }

    private static int end(String text, MatchResult match) {
        Matcher boundary =
                BOUNDARY.matcher(text).region(match.start() + 1, Math.min(text.length(), match.start() + LONGEST_KEY));
        if (boundary.find() && boundary.group("end") != null) {
            return boundary.end();
        }
        int end = match.end("line") < 0 ? text.indexOf('\n', match.start()) : match.start("line");
        Matcher line = NEXT_LINE.matcher(text);
        while (line.region(end, text.length()).lookingAt()) {
            end = line.end();
        }
        return end;
    }
}
