package dev.postern.common.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.networknt.schema.AbsoluteIri;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A JSON Schema's subschemas and references, each visited once. A reference below {@code properties} or {@code items}
 * may be recursive, since it is followed only as deep as the result goes. One that applies to the same value may not.
 */
final class SchemaGraph {
    private static final int MAX_SUBSCHEMAS = 3000;
    private static final int MAX_EXPANSION = 10_000;

    private static final String ROOT = "https://schema.invalid/";
    private static final Pattern META_SCHEMA = Pattern.compile("https?://json-schema\\.org/draft.*");

    private static final List<String> REFERENCES = List.of("$ref", "$dynamicRef", "$recursiveRef");
    private static final List<String> ON_SAME_VALUE =
            List.of("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies");
    private static final List<String> ON_OTHER_VALUES = List.of(
            "properties",
            "patternProperties",
            "additionalProperties",
            "unevaluatedProperties",
            "propertyNames",
            "items",
            "prefixItems",
            "additionalItems",
            "unevaluatedItems",
            "contains",
            "contentSchema",
            "$defs",
            "definitions");
    private static final Set<String> BY_NAME =
            Set.of("dependentSchemas", "dependencies", "properties", "patternProperties", "$defs", "definitions");

    /** By absolute address: the root, and each subschema with an id or an anchor. */
    private final Map<String, JsonNode> addressed = new HashMap<>();

    /** In the order in which they were found. */
    private final List<JsonNode> subschemas = new ArrayList<>();

    private final IdentityHashMap<JsonNode, String> bases = new IdentityHashMap<>();
    private final IdentityHashMap<JsonNode, List<JsonNode>> onSameValue = new IdentityHashMap<>();

    /** The count of each subschema. It is zero while that subschema is being counted, which reveals a cycle. */
    private final IdentityHashMap<JsonNode, Integer> expansions = new IdentityHashMap<>();

    private SchemaGraph() {}

    /** @throws SchemaBudget.Exceeded if it is too large */
    static void check(JsonNode root) throws RunFailure {
        SchemaGraph graph = new SchemaGraph();
        graph.addressed.put(ROOT, root);
        graph.index(root, ROOT);
        // A reference can lead to a subschema under no known keyword, which is then added to the end.
        for (int i = 0; i < graph.subschemas.size(); i++) {
            graph.link(graph.subschemas.get(i));
        }
        for (JsonNode subschema : graph.subschemas) {
            graph.expansion(subschema);
        }
    }

    private void index(JsonNode schema, String outerBase) {
        if (bases.containsKey(schema) || !(schema.isObject() || schema.isBoolean())) {
            return;
        }
        subschemas.add(schema);
        if (subschemas.size() > MAX_SUBSCHEMAS) {
            throw new SchemaBudget.Exceeded(MAX_SUBSCHEMAS, "subschemas");
        }
        if (schema.isBoolean()) {
            return;
        }
        Address id = Address.of(
                outerBase, schema.path(schema.has("$id") ? "$id" : "id").asText());
        bases.put(schema, id.document());
        addressed.putIfAbsent(id.document(), schema);
        Stream.of(
                        id.fragment(),
                        schema.path("$anchor").asText(),
                        schema.path("$dynamicAnchor").asText())
                .filter(anchor -> !anchor.isEmpty())
                .forEach(anchor -> addressed.putIfAbsent(id.document() + "#" + anchor, schema));
        for (List<String> keywords : List.of(ON_SAME_VALUE, ON_OTHER_VALUES)) {
            for (JsonNode child : children(schema, keywords)) {
                index(child, id.document());
            }
        }
    }

    private static List<JsonNode> children(JsonNode schema, List<String> keywords) {
        return keywords.stream()
                .filter(schema::has)
                .flatMap(keyword ->
                        BY_NAME.contains(keyword) || schema.get(keyword).isArray()
                                ? schema.get(keyword).valueStream()
                                : Stream.of(schema.get(keyword)))
                .toList();
    }

    private void link(JsonNode schema) throws RunFailure {
        List<JsonNode> applied = new ArrayList<>(children(schema, ON_SAME_VALUE));
        for (String keyword : REFERENCES) {
            if (schema.path(keyword).isTextual()) {
                applied.add(target(
                        requireNonNull(bases.get(schema)), schema.path(keyword).asText()));
            }
        }
        onSameValue.put(schema, applied);
    }

    private JsonNode target(String base, String reference) throws RunFailure {
        Address address = Address.of(base, reference);
        JsonNode document = addressed.get(address.document());
        if (document == null && META_SCHEMA.matcher(address.document()).matches()) {
            return MissingNode.getInstance();
        }
        JsonNode target = document != null && address.isPointer()
                ? document.at(URLDecoder.decode(address.fragment().replace("+", "%2B"), UTF_8))
                : addressed.get(address.document() + "#" + address.fragment());
        if (target == null || !(target.isObject() || target.isBoolean())) {
            throw new RunFailure("output.schema cannot be used: the reference "
                    + Json.write(Text.truncate(reference, 200)) + " names nothing inside the schema");
        }
        index(target, address.document());
        return target;
    }

    /** Counts the subschemas that apply to one value. */
    private int expansion(JsonNode schema) throws RunFailure {
        Integer known = expansions.putIfAbsent(schema, 0);
        if (known != null && known == 0) {
            throw new RunFailure("output.schema cannot be used: a $ref leads back to itself for the same value,"
                    + " so put the recursion below properties or items");
        }
        if (known != null) {
            return known;
        }
        int total = 1;
        for (JsonNode applied : onSameValue.getOrDefault(schema, List.of())) {
            total += expansion(applied);
            if (total > MAX_EXPANSION) {
                throw new SchemaBudget.Exceeded(MAX_EXPANSION, "subschemas for one value, with each $ref expanded");
            }
        }
        expansions.put(schema, total);
        return total;
    }

    private record Address(String document, String fragment) {
        static Address of(String base, String reference) {
            String[] parts = reference.split("#", 2);
            return new Address(
                    parts[0].isEmpty() ? base : AbsoluteIri.resolve(base, parts[0]), parts.length > 1 ? parts[1] : "");
        }

        boolean isPointer() {
            return fragment.isEmpty() || fragment.startsWith("/");
        }
    }
}
