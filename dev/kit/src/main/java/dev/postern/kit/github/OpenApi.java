package dev.postern.kit.github;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.oas.OpenApi30;
import dev.postern.kit.Server;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * One operation of GitHub's OpenAPI description, which {@code dev/tools} installs. It validates requests and replies.
 */
public final class OpenApi {
    private static final JsonNode DESCRIPTION = load();

    private static final JsonSchemaFactory SCHEMAS = JsonSchemaFactory.getInstance(
            SpecVersion.VersionFlag.V4,
            builder -> builder.metaSchema(OpenApi30.getInstance())
                    .defaultMetaSchemaIri(OpenApi30.getInstance().getIri()));

    private static final Map<JsonNode, JsonSchema> COMPILED = new ConcurrentHashMap<>();

    private final JsonNode operation;

    private OpenApi(JsonNode operation) {
        this.operation = operation;
    }

    /** @param template as the description spells it, such as {@code /repos/{owner}/{repo}/pulls} */
    public static OpenApi operation(String method, String template) {
        return new OpenApi(DESCRIPTION.required("paths").required(template).required(method.toLowerCase(Locale.ROOT)));
    }

    /** Returns the path template that matches. If several match, it picks the one with the fewest parameters. */
    public static String templateOf(String path) {
        String[] segments = path.split("/");
        return DESCRIPTION
                .required("paths")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(template -> {
                    String[] wanted = template.split("/");
                    return wanted.length == segments.length
                            && IntStream.range(0, wanted.length)
                                    .allMatch(i -> wanted[i].startsWith("{") || wanted[i].equals(segments[i]));
                })
                .min(Comparator.comparingInt(template -> template.split("\\{").length))
                .orElseThrow(() -> new AssertionError("GitHub's API has no path " + path));
    }

    /** Returns an object that is valid for the named schema, with only the required fields. */
    static ObjectNode minimalInstance(String name) {
        return (ObjectNode) minimalInstance(((ObjectNode) DESCRIPTION.at("/components/schemas/" + name))
                .deepCopy()
                .without("nullable"));
    }

    /** Returns the problems of a request. Unlike GitHub, it also reports unknown parameters and fields. */
    public List<String> checkRequest(Map<String, String> query, JsonNode body) {
        List<String> problems = new ArrayList<>();
        query.forEach((name, value) -> operation
                .path("parameters")
                .valueStream()
                .map(OpenApi::resolve)
                .filter(parameter -> parameter.path("name").asText().equals(name))
                .map(parameter -> parameter.path("schema"))
                .findFirst()
                .ifPresentOrElse(
                        schema -> problems.addAll(check(
                                schema,
                                value.matches("\\d+")
                                                && schema.path("type").asText().equals("integer")
                                        ? new IntNode(Integer.parseInt(value))
                                        : new TextNode(value))),
                        () -> problems.add("unknown parameter " + name)));
        JsonNode schema = operation.at("/requestBody/content/application~1json/schema");
        if (!schema.isMissingNode()) {
            problems.addAll(check(schema, body));
            body.propertyStream()
                    .map(Map.Entry::getKey)
                    .filter(name -> schema.findPath("properties").path(name).isMissingNode())
                    .forEach(name -> problems.add("unknown field " + name));
        }
        return problems;
    }

    /**
     * Returns the problems of a reply. The description omits most error replies, so those are checked against its
     * generic error schema.
     */
    public List<String> checkReply(int status, JsonNode body) {
        JsonNode schema = replySchema(status);
        if (!schema.isMissingNode()) {
            return check(schema, body);
        }
        if (status >= 400) {
            return check(DESCRIPTION.at("/components/schemas/basic-error"), body);
        }
        return operation.path("responses").has(Integer.toString(status))
                ? List.of()
                : List.of("unknown status " + status);
    }

    /**
     * Returns a valid reply with only the required fields, for the caller to fill in. If the reply is an array, it
     * returns one item.
     */
    public ObjectNode minimalReply(int status) {
        JsonNode schema = resolve(replySchema(status));
        return (ObjectNode) minimalInstance(schema.has("items") ? schema.path("items") : schema);
    }

    private JsonNode replySchema(int status) {
        return resolve(operation.path("responses").path(Integer.toString(status)))
                .at("/content/application~1json/schema");
    }

    private static JsonNode minimalInstance(JsonNode reference) {
        JsonNode schema = resolve(reference);
        if (schema.has("oneOf") && !schema.path("nullable").asBoolean()) {
            return minimalInstance(schema.path("oneOf").path(0));
        }
        if (schema.has("allOf")) {
            ObjectNode merged = Server.JSON.createObjectNode();
            schema.path("allOf").forEach(part -> merged.setAll((ObjectNode) minimalInstance(part)));
            return merged;
        }
        if (schema.path("nullable").asBoolean()) {
            return NullNode.getInstance();
        }
        if (schema.has("enum")) {
            return schema.path("enum").path(0);
        }
        return switch (schema.path("type").asText()) {
            case "string" ->
                new TextNode(
                        schema.path("format").asText().equals("date-time")
                                ? "2026-01-01T00:00:00Z"
                                : "https://example.com");
            case "integer", "number" -> new IntNode(1);
            case "boolean" -> BooleanNode.FALSE;
            case "array" -> Server.JSON.createArrayNode();
            default -> {
                ObjectNode object = Server.JSON.createObjectNode();
                schema.path("required")
                        .forEach(name -> object.set(
                                name.asText(),
                                minimalInstance(schema.path("properties").path(name.asText()))));
                yield object;
            }
        };
    }

    private static List<String> check(JsonNode schema, JsonNode value) {
        return COMPILED.computeIfAbsent(schema, OpenApi::compile).validate(value).stream()
                .map(Object::toString)
                .toList();
    }

    private static JsonSchema compile(JsonNode schema) {
        ObjectNode root = Server.JSON.createObjectNode();
        root.putArray("allOf").add(schema);
        root.set("components", DESCRIPTION.path("components"));
        return SCHEMAS.getSchema(
                root,
                SchemaValidatorsConfig.builder()
                        .nullableKeywordEnabled(true)
                        .preloadJsonSchema(false)
                        .build());
    }

    private static JsonNode resolve(JsonNode node) {
        return node.has("$ref")
                ? resolve(DESCRIPTION.at(node.path("$ref").asText().substring(1)))
                : node;
    }

    private static JsonNode load() {
        try {
            return Server.JSON.readTree(new File(requireNonNull(
                    System.getenv("GITHUB_OPENAPI"), "run Maven through dev/mvn, which sets GITHUB_OPENAPI")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
