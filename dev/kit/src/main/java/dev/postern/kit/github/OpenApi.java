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

/** GitHub's OpenAPI description, which {@code dev/tools} installs. */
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

    /** The template that a path fits; of several, the one with the fewest parameters. */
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
                .orElseThrow(() -> new AssertionError("GitHub has no " + path));
    }

    /** The smallest object that fits one of the description's named schemas. */
    static ObjectNode blank(String name) {
        return (ObjectNode) blank(((ObjectNode) DESCRIPTION.at("/components/schemas/" + name))
                .deepCopy()
                .without("nullable"));
    }

    /** What is wrong with a request. Unlike GitHub, this counts a parameter or field that it does not know. */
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

    /** What is wrong with a reply. The description leaves out most errors, which all have one shape. */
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

    /** The smallest object that this reply, or an item of it, may be: a start for a stand-in to fill in. */
    public ObjectNode blankReply(int status) {
        JsonNode schema = resolve(replySchema(status));
        return (ObjectNode) blank(schema.has("items") ? schema.path("items") : schema);
    }

    private JsonNode replySchema(int status) {
        return resolve(operation.path("responses").path(Integer.toString(status)))
                .at("/content/application~1json/schema");
    }

    private static JsonNode blank(JsonNode reference) {
        JsonNode schema = resolve(reference);
        if (schema.has("oneOf") && !schema.path("nullable").asBoolean()) {
            return blank(schema.path("oneOf").path(0));
        }
        if (schema.has("allOf")) {
            ObjectNode merged = Server.JSON.createObjectNode();
            schema.path("allOf").forEach(part -> merged.setAll((ObjectNode) blank(part)));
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
                                name.asText(), blank(schema.path("properties").path(name.asText()))));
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
