package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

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

/** Passes the agent's output to the container's log, a line at a time and in bounded memory. */
final class Transcript {
    static final int MAX_LINE_BYTES = 1 << 20;
    static final String CUT = " [cut]";

    private static final Set<String> OUR_KINDS = Set.of("lifecycle", "file", "delivery");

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
        String text = mask.apply(line.toString(UTF_8)) + (line.size() > MAX_LINE_BYTES ? CUT : "");
        line.reset();
        JsonNode json = text.stripLeading().startsWith("{") ? Json.tree(text) : MissingNode.getInstance();
        // Quoted, a line that imitates one of our events is plainly the agent's text.
        log.line(OUR_KINDS.contains(json.path("kind").asText()) ? Json.write(text) : text);
        events.accept(json);
    }
}
