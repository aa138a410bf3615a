package dev.postern.common.net;

import dev.postern.common.RunFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses HTTP headers that a user has stored in a Secret, one to a line. */
public final class HeaderLines {
    private static final Pattern HEADER = Pattern.compile("([\\w!#$%&'*+.^`|~-]+)[ \t]*:[ \t]*([ -~\t]*)");

    /** A shorter value is probably an ordinary word, such as a team's name, which the model may write too. */
    private static final int SHORTEST_TOKEN = 20;

    private HeaderLines() {}

    /** @param what names the text in a failure message, which never quotes the text itself */
    public static Map<String, String> parse(String what, String text) throws RunFailure {
        Map<String, String> headers = new LinkedHashMap<>();
        for (String line : text.replace("\uFEFF", "")
                .lines()
                .filter(line -> !line.isBlank())
                .toList()) {
            Matcher header = HEADER.matcher(line.strip());
            if (!header.matches()) {
                throw new RunFailure(what + " must hold lines of Name: value, in ASCII");
            }
            headers.put(header.group(1), header.group(2));
        }
        return headers;
    }

    /** The last word of a header's value, if it is long enough to be a credential. */
    public static Optional<String> tokenIn(String value) {
        return Optional.of(secretsOf(value).getLast()).filter(token -> token.length() >= SHORTEST_TOKEN);
    }

    /** A header's value, and the token that follows a scheme such as {@code Bearer} in it. */
    public static List<String> secretsOf(String value) {
        return Stream.of(value, value.substring(value.lastIndexOf(' ') + 1))
                .distinct()
                .toList();
    }
}
