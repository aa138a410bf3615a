package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.Json;
import dev.postern.protocol.Mask;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Passes the agent's output to the container's log, a line at a time and in bounded memory. */
final class Transcript {
    static final int MAX_LINE_BYTES = 1 << 20;
    static final String CUT = " [cut]";

    private static final Set<String> OUR_KINDS = Set.of("lifecycle", "file", "delivery", "chunk");

    /** Some readers start a new line at these, and an object that follows would be a line of its own. */
    private static final Pattern LINE_BREAK = Pattern.compile("\\R[ \t]*\\{\\s*\"");

    private final EventLog log;
    private final Mask mask;

    Transcript(EventLog log, Mask mask) {
        this.log = log;
        this.mask = mask;
    }

    /** @param events gets each line as JSON, or as the missing node if it is not JSON */
    void relay(InputStream output, Consumer<JsonNode> events) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        byte[] chunk = new byte[8192];
        try (output) {
            for (int length; (length = output.read(chunk)) >= 0; ) {
                int from = 0;
                for (int i = 0; i < length; i++) {
                    if (chunk[i] == '\n') {
                        append(line, chunk, from, i);
                        pass(line, events);
                        from = i + 1;
                    }
                }
                append(line, chunk, from, length);
            }
        } catch (IOException _) {
            // The JDK closes the pipe when the CLI ends, even if a process that it left behind is writing.
        }
        if (line.size() > 0) {
            pass(line, events);
        }
    }

    /** Keeps one byte past the limit, as the sign that the line was longer. */
    private static void append(ByteArrayOutputStream line, byte[] chunk, int from, int to) {
        line.write(chunk, from, Math.min(to - from, MAX_LINE_BYTES + 1 - line.size()));
    }

    private void pass(ByteArrayOutputStream line, Consumer<JsonNode> events) {
        String text = line.toString(UTF_8) + (line.size() > MAX_LINE_BYTES ? CUT : "");
        line.reset();
        String masked = mask.apply(text);
        // Quoted, a line that imitates one of our events is plainly the agent's text.
        log.line(LINE_BREAK.matcher(masked).find() || imitates(masked) ? Json.write(masked) : masked);
        // Unmasked, because the courier must see a secret in the summary to refuse it.
        events.accept(text.startsWith("{") ? Json.tree(text) : MissingNode.getInstance());
    }

    /** Every {@code kind} counts, since readers differ on which of two wins. */
    private static boolean imitates(String line) {
        try (JsonParser parser = Json.MAPPER.createParser(line.replace("\uFEFF", ""))) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING
                        && parser.getParsingContext().getNestingDepth() == 1
                        && "kind".equals(parser.currentName())
                        && OUR_KINDS.contains(parser.getText())) {
                    return true;
                }
            }
        } catch (IOException _) {
            // What follows is not JSON, and so is no event.
        }
        return false;
    }
}
