package dev.postern.common.text;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The JSON settings of every program: null fields are not written, and unknown fields are ignored when read. */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    private Json() {}

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public static <T> T read(Path file, Class<T> type) throws IOException {
        return MAPPER.readValue(file.toFile(), type);
    }

    /** For text that may be anything: empty unless all of it is one value of this type. */
    public static <T> Optional<T> parse(String text, Class<T> type) {
        try {
            return Optional.ofNullable(MAPPER.readValue(text, type));
        } catch (JsonProcessingException _) {
            return Optional.empty();
        }
    }

    /** As {@link #parseTree}, but quick to reject text that is not even the start of an object. */
    public static JsonNode parseObject(String text) {
        return text.startsWith("{") ? parseTree(text) : MissingNode.getInstance();
    }

    /** Whether all of the text is one JSON value. It builds no tree, which can be many times the text's size. */
    public static boolean isValue(String text) {
        try (JsonParser parser = MAPPER.createParser(text)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (IOException _) {
            return false;
        }
    }

    /** The missing node for text that is not JSON, so that {@code path} can be chained on any input. */
    public static JsonNode parseTree(String text) {
        return parse(text, JsonNode.class).orElse(MissingNode.getInstance());
    }
}
