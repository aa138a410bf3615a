package dev.postern.kit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Parses and patches manifests, so that a test can state only how its case differs from the usual one. */
public final class Yaml {
    private static final ObjectMapper MAPPER = new YAMLMapper();

    private Yaml() {}

    public static List<JsonNode> documents(String text) {
        try (MappingIterator<JsonNode> documents =
                MAPPER.readerFor(JsonNode.class).readValues(MAPPER.createParser(text))) {
            return documents.readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonNode parse(String text) {
        return documents(text).getFirst();
    }

    /** Returns the value as JSON. JSON is valid YAML, so this safely embeds any text in a manifest. */
    public static String quote(Object value) {
        return Server.JSON.valueToTree(value).toString();
    }

    /** Applies a JSON merge patch: objects are merged, null removes a field, and any other value replaces it. */
    public static JsonNode patched(JsonNode target, JsonNode patch) {
        if (!patch.isObject()) {
            return patch.isMissingNode() ? target : patch;
        }
        ObjectNode result = target instanceof ObjectNode object ? object.deepCopy() : MAPPER.createObjectNode();
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                result.remove(name);
            } else {
                result.set(name, patched(result.path(name), value));
            }
        });
        return result;
    }
}
