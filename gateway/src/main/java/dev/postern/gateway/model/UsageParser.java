package dev.postern.gateway.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.postern.protocol.event.Event;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Reads one reply to its end, for the provider's own count of tokens. */
final class UsageParser {
    private static final byte[] DATA = "data:".getBytes(UTF_8);

    private final Provider provider;
    private final Consumer<Event.Usage> onCount;
    private final Map<String, Long> counts = new HashMap<>();
    private boolean complete;

    UsageParser(Provider provider, Consumer<Event.Usage> onCount) {
        this.provider = provider;
        this.onCount = onCount;
    }

    boolean isComplete() {
        return complete;
    }

    /** Takes server-sent events and plain JSON alike, whatever the reply's content type is. */
    void read(InputStream reply) throws IOException {
        LineStream lineStream = new LineStream(reply);
        lineStream.skipWhitespace();
        if (lineStream.startsWith(new byte[] {'{'}) || lineStream.startsWith(new byte[] {'['})) {
            readJson(lineStream.rest());
            lineStream.rest().transferTo(OutputStream.nullOutputStream());
            return;
        }
        do {
            if (lineStream.startsWith(DATA)) {
                lineStream.skipNBytes(DATA.length);
                readJson(lineStream);
            }
        } while (lineStream.nextLine());
    }

    private void readJson(InputStream json) throws IOException {
        try (JsonParser parser = JsonFieldWalker.JSON.createParser(json)) {
            if (parser.nextToken() != null) {
                JsonFieldWalker.walk(parser, "", this::visit);
            }
        } catch (JsonProcessingException | CharConversionException _) {
            // A closing [DONE] is not JSON. If a malformed event held the counts, the usage stays incomplete.
        }
    }

    private boolean visit(String path, JsonParser value) throws IOException {
        if (provider.isUsage(path)) {
            JsonFieldWalker.walk(value, "", (name, count) -> {
                if (count.hasToken(JsonToken.VALUE_NUMBER_INT)) {
                    counts.merge(name, count.getLongValue(), Math::max);
                }
                return true;
            });
            Event.Usage usage = provider.usage(name -> counts.getOrDefault(name, 0L));
            complete |= provider.isFinalUsage(path) && usage.total() > 0;
            onCount.accept(usage);
            return false;
        }
        return path.lastIndexOf('.') == 0;
    }
}
