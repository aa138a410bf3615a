package dev.postern.client.serialization;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.FieldFault;
import dev.postern.crds.Reason;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a spec or a status as a tree. A field that exceeds a limit is skipped, so it uses neither heap nor stack. */
final class BoundedReader {
    private static final int MAX_SPEC_VALUES = 20_000;

    /** A spawner's status grows with each pull request that it watches. */
    private static final int MAX_STATUS_VALUES = 100_000;

    private static final int MAX_DEPTH = 100;
    private static final int MAX_NAME_CHARS = 1000;

    private final FieldPath root;
    private final int maxValues;
    private final ObjectNode fields = Json.MAPPER.createObjectNode();
    private @Nullable FieldFault fault;
    private boolean wasRead;
    private boolean skipping;
    private int values;

    private BoundedReader(String name, int maxValues) {
        this.root = FieldPath.root(name);
        this.maxValues = maxValues;
    }

    static BoundedReader ofSpec() {
        return new BoundedReader("spec", MAX_SPEC_VALUES);
    }

    static BoundedReader ofStatus() {
        return new BoundedReader("status", MAX_STATUS_VALUES);
    }

    /** The parser must be at the start of the object, and is left at its end. */
    void read(JsonParser parser, DeserializationContext context) throws IOException {
        wasRead = true;
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            FieldPath path = root.child(parser.currentName());
            int before = values;
            parser.nextToken();
            JsonNode value = readValue(parser, context, path, 1);
            if (skipping) {
                values = before;
                skipping = false;
            } else if (!value.isNull()) {
                fields.set(path.name(), value);
            }
        }
    }

    private JsonNode readValue(JsonParser parser, DeserializationContext context, FieldPath path, int depth)
            throws IOException {
        FieldPath top = root.child(path.topField());
        skipIfExceeded(++values > maxValues, top, maxValues, "values in the " + root);
        skipIfExceeded(depth > MAX_DEPTH, top, MAX_DEPTH, "levels of nesting");
        skipIfExceeded(path.name().length() > MAX_NAME_CHARS, path, MAX_NAME_CHARS, "characters in a key");
        if (skipping) {
            parser.skipChildren();
            return NullNode.getInstance();
        }
        JsonNode value = switch (parser.currentToken()) {
            case START_OBJECT -> readObject(parser, context, path, depth);
            case START_ARRAY -> readArray(parser, context, path, depth);
            default -> context.readTree(parser);
        };
        if (!skipping && !FieldRules.isFreeForm(path)) {
            FieldRules.limitOf(path, value)
                    .ifPresent(limit -> skipIfExceeded(limit.isExceededBy(value), path, limit.amount(), limit.unit()));
            FieldRules.problemOf(path, value).ifPresent(cause -> skip(Reason.INVALID_FIELD, path, cause));
        }
        return value;
    }

    private ObjectNode readObject(JsonParser parser, DeserializationContext context, FieldPath path, int depth)
            throws IOException {
        ObjectNode object = fields.objectNode();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            FieldPath child = path.child(parser.currentName());
            parser.nextToken();
            JsonNode value = readValue(parser, context, child, depth + 1);
            // Like the API server, this treats a null as a missing field.
            if (!skipping && (!value.isNull() || FieldRules.isFreeForm(child))) {
                object.set(child.name(), value);
            }
        }
        return object;
    }

    private ArrayNode readArray(JsonParser parser, DeserializationContext context, FieldPath path, int depth)
            throws IOException {
        ArrayNode array = fields.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            JsonNode value = readValue(parser, context, path.item(array.size()), depth + 1);
            if (!skipping) {
                array.add(value);
            }
        }
        return array;
    }

    private void skipIfExceeded(boolean exceeded, FieldPath path, int limit, String unit) {
        if (exceeded && !skipping) {
            skip(Reason.LIMIT_EXCEEDED, path, "is " + Text.pastLimit(limit, unit));
        }
    }

    private void skip(Reason reason, FieldPath path, String cause) {
        recordFirstFault(reason, path, cause);
        skipping = true;
    }

    /** Removes the top-level field that contains the path. If there is no such field and a fault was already found, it removes all fields. */
    void drop(FieldPath path, String cause) {
        if (fields.remove(path.topField()) == null && fault != null) {
            fields.removeAll();
        }
        recordFirstFault(Reason.INVALID_FIELD, path, cause);
    }

    private void recordFirstFault(Reason reason, FieldPath path, String cause) {
        if (fault == null) {
            fault = new FieldFault(reason, path.toString(), cause);
        }
    }

    FieldPath root() {
        return root;
    }

    ObjectNode fields() {
        return fields;
    }

    boolean wasRead() {
        return wasRead;
    }

    Optional<FieldFault> fault() {
        return Optional.ofNullable(fault);
    }
}
