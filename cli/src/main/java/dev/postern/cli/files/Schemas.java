package dev.postern.cli.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.cli.chart.Chart;
import dev.postern.common.text.Json;
import dev.postern.crds.Api;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Converts the CRDs to JSON Schemas. These reject an unknown field, which the API server would silently drop. */
public final class Schemas {
    private static final Map<ResourceKind, ObjectNode> CACHE = new ConcurrentHashMap<>();
    /** A CRD does not describe {@code metadata}. */
    private static final String METADATA = """
            {"type": "object", "properties": {
              "name": {"type": "string", "pattern": "%s"}, "generateName": {"type": "string"}, "namespace": {"type": "string"},
              "labels": {"additionalProperties": {"type": "string"}}, "annotations": {"additionalProperties": {"type": "string"}},
              "uid": {}, "resourceVersion": {}, "generation": {}, "creationTimestamp": {}, "deletionTimestamp": {}, "deletionGracePeriodSeconds": {},
              "finalizers": {}, "ownerReferences": {}, "managedFields": {}}}""".formatted(Api.OBJECT_NAME);

    private Schemas() {}

    public static ObjectNode of(ResourceKind kind) {
        return CACHE.computeIfAbsent(kind, Schemas::fromCrd);
    }

    private static ObjectNode fromCrd(ResourceKind kind) {
        ObjectNode schema =
                Chart.read("files/" + kind.plural() + ".yaml").withObject("/spec/versions/0/schema/openAPIV3Schema");
        ObjectNode properties = schema.withObject("/properties");
        properties.putObject("apiVersion").put("const", Api.GROUP + "/" + Api.VERSION);
        properties.putObject("kind").put("const", kind.kind());
        properties.set("metadata", Json.parseTree(METADATA));
        // The other kinds are referred to by name, so only an Agent may have a generated one.
        for (String field : kind == ResourceKind.AGENT ? List.of("name", "generateName") : List.of("name")) {
            properties
                    .withArray("/metadata/anyOf")
                    .addObject()
                    .putArray("required")
                    .add(field);
        }
        schema.put("$schema", "http://json-schema.org/draft-07/schema#");
        List.of("apiVersion", "kind", "metadata", "spec").forEach(schema.putArray("required")::add);
        forbidUnknownFields(schema);
        return schema;
    }

    private static void forbidUnknownFields(JsonNode schema) {
        if (schema instanceof ObjectNode object) {
            if (object.has("properties")) {
                object.put("additionalProperties", false);
            }
            object.path("properties").forEach(Schemas::forbidUnknownFields);
            forbidUnknownFields(object.path("items"));
        }
    }
}
