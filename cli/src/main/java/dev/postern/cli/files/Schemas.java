package dev.postern.cli.files;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.PathType;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import dev.postern.cli.chart.Chart;
import dev.postern.common.text.Json;
import dev.postern.crds.Api;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The CRDs as JSON Schemas. The API server drops a field that it does not know, and these refuse it. */
public final class Schemas {
    public static final List<String> KINDS = List.of("AgentDefinition", "Station", "Agent", "AgentSpawner");

    private static final Map<String, ObjectNode> SOURCES = new HashMap<>();
    private static final String METADATA = """
            {"type": "object", "properties": {
              "name": {"type": "string", "pattern": "^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$"}, "generateName": {"type": "string"}, "namespace": {"type": "string"},
              "labels": {"additionalProperties": {"type": "string"}}, "annotations": {"additionalProperties": {"type": "string"}},
              "uid": {}, "resourceVersion": {}, "generation": {}, "creationTimestamp": {}, "deletionTimestamp": {}, "deletionGracePeriodSeconds": {},
              "finalizers": {}, "ownerReferences": {}, "managedFields": {}}}""";

    private Schemas() {}

    public static ObjectNode of(String kind) {
        return SOURCES.computeIfAbsent(kind, _ -> {
            ObjectNode schema = Chart.read("files/" + kind.toLowerCase(Locale.ROOT) + "s.yaml")
                    .withObject("/spec/versions/0/schema/openAPIV3Schema");
            ObjectNode properties = schema.withObject("/properties");
            properties.putObject("apiVersion").put("const", Api.GROUP + "/" + Api.VERSION);
            properties.putObject("kind").put("const", kind);
            properties.set("metadata", Json.parseTree(METADATA));
            // Nothing could refer to any other kind with a generated name.
            properties
                    .withObject("/metadata")
                    .withArray("/anyOf")
                    .addAll(Stream.of("name", "generateName")
                            .limit(kind.equals("Agent") ? 2 : 1)
                            .map(field -> Json.parseTree("{\"required\": [\"" + field + "\"]}"))
                            .toList());
            schema.put("$schema", "http://json-schema.org/draft-07/schema#")
                    .putArray("required")
                    .add("apiVersion")
                    .add("kind")
                    .add("metadata")
                    .add("spec");
            close(schema);
            return schema;
        });
    }

    private static void close(JsonNode schema) {
        if (schema instanceof ObjectNode object) {
            if (object.has("properties")) {
                object.put("additionalProperties", false);
            }
            Stream.concat(object.path("properties").valueStream(), Stream.of(object.path("items")))
                    .forEach(Schemas::close);
        }
    }

    static List<LintProblem> check(Document document) {
        SchemaValidatorsConfig config = SchemaValidatorsConfig.builder()
                .pathType(PathType.JSON_PATH)
                .locale(Locale.ENGLISH)
                .build();
        return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
                .getSchema(of(document.kind()), config)
                .validate(document.value())
                .stream()
                .map(message -> problem(document, message))
                .toList();
    }

    private static LintProblem problem(Document document, ValidationMessage message) {
        String name = message.getProperty();
        String field = (message.getInstanceLocation() + (name == null ? "" : "." + name)).replaceFirst("^\\$\\.?", "");
        return document.problem(
                field,
                switch (message.getType()) {
                    case "required" -> "is required";
                    case "additionalProperties" ->
                        "there is no such field" + suggestion(requireNonNull(name), document.kind(), message);
                    case "type" ->
                        message.getError()
                                + (message.getError().contains("string expected")
                                        ? "; to make a value text, quote it"
                                        : "");
                    default -> message.getError();
                });
    }

    private static String suggestion(String typed, String kind, ValidationMessage message) {
        String siblings = message.getSchemaLocation().getFragment().getParent() + "/properties";
        return of(kind).at(siblings)
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(name -> distance(name, typed) <= Math.max(2, typed.length() / 4))
                .min(Comparator.comparingInt(name -> distance(name, typed)))
                .map(name -> "; did you mean " + name + "?")
                .orElse("");
    }

    /** How many letters one has that the other lacks, in any order and case: enough for slips, swaps and the wrong style. */
    private static int distance(String one, String other) {
        Map<Integer, Integer> surplus = new HashMap<>();
        one.toLowerCase(Locale.ROOT)
                .chars()
                .filter(Character::isLetter)
                .forEach(letter -> surplus.merge(letter, 1, Integer::sum));
        other.toLowerCase(Locale.ROOT)
                .chars()
                .filter(Character::isLetter)
                .forEach(letter -> surplus.merge(letter, -1, Integer::sum));
        return surplus.values().stream().mapToInt(Math::abs).sum();
    }
}
