package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;

/** The hidden last line of a spawner's comment. A quotation of the comment does not end with it. */
public final class CommentKey {
    private static final Pattern LAST_LINE = Pattern.compile("<!-- postern \\w+ -->");

    private CommentKey() {}

    public static String append(String text, String key) {
        return text + "\n\n" + hidden(key);
    }

    public static boolean has(JsonNode comment, String key) {
        return lastLine(comment).equals(hidden(key));
    }

    public static boolean hasAny(JsonNode comment) {
        return LAST_LINE.matcher(lastLine(comment)).matches();
    }

    private static String hidden(String key) {
        return "<!-- postern " + key + " -->";
    }

    private static String lastLine(JsonNode comment) {
        String body = RestJson.body(comment).stripTrailing();
        return body.substring(body.lastIndexOf('\n') + 1);
    }
}
