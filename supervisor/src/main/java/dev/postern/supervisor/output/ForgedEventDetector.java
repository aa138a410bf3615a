package dev.postern.supervisor.output;

import static java.util.stream.Collectors.toUnmodifiableSet;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.postern.common.text.Json;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the agent's lines that a reader could take for one of Postern's own events. */
final class ForgedEventDetector {
    private static final Set<String> EVENT_KINDS = Stream.of(
                    Event.class.getAnnotation(JsonSubTypes.class).value())
            .map(JsonSubTypes.Type::name)
            .collect(toUnmodifiableSet());

    /** Some readers start a new line at these, and an object that follows would be a line of its own. */
    private static final Pattern OBJECT_AFTER_LINE_BREAK = Pattern.compile("\\R[ \t]*\\{\\s*\"");

    /** Matches the field name in every letter case and escaping that a reader might accept. */
    private static final Pattern MAY_HAVE_KIND_FIELD = Pattern.compile("(?iu)kind|\\\\u");

    private ForgedEventDetector() {}

    static boolean looksLikeOurEvent(String line) {
        return line.indexOf('{') >= 0
                && (OBJECT_AFTER_LINE_BREAK.matcher(line).find()
                        || claimsOurKind(line.replace("\uFEFF", "").strip()));
    }

    /** Every {@code kind} counts, since readers differ on which of two wins. */
    private static boolean claimsOurKind(String line) {
        if (!MAY_HAVE_KIND_FIELD.matcher(line).find()) {
            return false;
        }
        try (JsonParser parser = Json.MAPPER.createParser(line)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING
                        && parser.getParsingContext().getNestingDepth() == 1
                        && "kind".equalsIgnoreCase(parser.currentName())
                        && EVENT_KINDS.contains(parser.getText())) {
                    return true;
                }
            }
            return false;
        } catch (IOException _) {
            // A more lenient reader, one that takes NaN or any depth, would have read on.
            return line.startsWith("{");
        }
    }
}
