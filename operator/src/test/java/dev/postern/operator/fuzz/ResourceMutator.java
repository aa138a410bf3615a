package dev.postern.operator.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.postern.common.text.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

/** Changes fields that an object's CRD defines, mostly to values that the CRD allows and that are hard to handle. */
record ResourceMutator(Random random) {
    private static final List<String> NUMBERS = List.of(
            "0",
            "1",
            "-1",
            "65536",
            "2147483647",
            "2147483648",
            "5432543254",
            "9223372036854775807",
            "-9223372036854775808",
            "1e19",
            "1e308");

    private static final List<String> TEXTS = List.of(
            "",
            " ",
            "a",
            "agent",
            "workspace",
            "agent-secrets",
            "\0",
            "a\nb",
            "😀",
            "/",
            "..",
            "/tmp",
            "%",
            "$1\\",
            "{library}",
            "a/b",
            "exec",
            "gpt-5",
            "opencode/",
            "opencode/a/b",
            "Read",
            "https://",
            "https://example.com:99999999999",
            "http://[::1",
            "https://example.com/a/b/api/v1",
            "1Gi",
            "1e2147483648",
            "1e999999999",
            "1e3Gi",
            "2026-01-01T00:00:00Z",
            "2026-12-31T23:59:60Z",
            "+1000000000-12-31T23:59:59Z",
            "0 0 31 2 *",
            "1- * * * *",
            "*/5 * * * *",
            "((a{1000}){1000}){1000}",
            "(?i)[\\x80-\\x{10FFFF}]",
            "{\"$ref\": \"#\"}");

    /** Repeated, these are what makes a parser or an expression take quadratic time or all of its stack. */
    private static final List<String> UNITS =
            List.of("a", "/", "a/", "../", "[", "(", "{", "{library}", " ", "\n", "1", "1,", "a.", "*", "@", "\\pL");

    private static final List<Integer> LENGTHS = List.of(2, 100, 1000, 1001, 300_000);

    void mutate(ObjectNode object, JsonNode schema) {
        String section = random.nextInt(4) == 0 ? "status" : "spec";
        object.set(
                section, mutated(object.path(section), schema.path("properties").path(section)));
    }

    private JsonNode mutated(JsonNode value, JsonNode schema) {
        if (schema.has("properties") || schema.has("additionalProperties")) {
            ObjectNode object = value instanceof ObjectNode given ? given : (ObjectNode) minimalValue(schema);
            JsonNode names = !object.isEmpty() && random.nextBoolean() ? object : schema.path("properties");
            String name = names.isEmpty()
                    ? text()
                    : pick(names.propertyStream().map(Map.Entry::getKey).toList());
            JsonNode inner =
                    schema.has("properties") ? schema.get("properties").path(name) : schema.get("additionalProperties");
            return object.set(name, random.nextInt(40) == 0 ? valueOfAnyType() : mutated(object.path(name), inner));
        }
        if (schema.has("items")) {
            ArrayNode list = value instanceof ArrayNode given && !given.isEmpty()
                    ? given
                    : Json.MAPPER.createArrayNode().add(minimalValue(schema.get("items")));
            int index = random.nextInt(list.size());
            list.set(index, mutated(list.get(index).deepCopy(), schema.get("items")));
            return random.nextInt(12) == 0 ? repeated(list.get(index)) : list;
        }
        if (schema.has("x-kubernetes-preserve-unknown-fields")) {
            return random.nextBoolean() ? jsonSchema() : valueOfAnyType();
        }
        return scalar(schema);
    }

    private JsonNode scalar(JsonNode schema) {
        String type = schema.path("type").asText(random.nextBoolean() ? "integer" : "string");
        if (schema.has("enum")) {
            return pick(schema.get("enum").valueStream().toList());
        }
        if (type.equals("boolean")) {
            return BooleanNode.valueOf(random.nextBoolean());
        }
        if (!type.equals("string")) {
            return schema.has("maximum") ? schema.get(pick(List.of("minimum", "maximum"))) : raw(pick(NUMBERS));
        }
        String text = text();
        return TextNode.valueOf(
                Pattern.compile(schema.path("pattern").asText()).matcher(text).find() ? text : "a");
    }

    private static JsonNode minimalValue(JsonNode schema) {
        if (schema.has("enum")) {
            return schema.get("enum").get(0);
        }
        if (!schema.path("type").asText().equals("object")) {
            return TextNode.valueOf("a");
        }
        ObjectNode object = Json.MAPPER.createObjectNode();
        schema.path("required")
                .forEach(name -> object.set(
                        name.asText(), minimalValue(schema.get("properties").get(name.asText()))));
        return object;
    }

    private String text() {
        if (random.nextInt(6) > 0) {
            return pick(TEXTS);
        }
        String unit = pick(UNITS);
        return pick(List.of("", "https://example.com/")) + unit.repeat(pick(LENGTHS) / unit.length()) + "x";
    }

    private JsonNode repeated(JsonNode item) {
        String json = item.toString();
        return raw(Collections.nCopies(Math.min(pick(LENGTHS), 1_000_000 / (json.length() + 2)), json)
                .toString());
    }

    private JsonNode valueOfAnyType() {
        return pick(List.of(
                NullNode.getInstance(),
                raw("[null]"),
                raw("{\"a\": null}"),
                raw("0.5"),
                raw("true"),
                TextNode.valueOf("a"),
                raw("[".repeat(9000) + "]".repeat(9000)),
                raw("{\"not\":".repeat(90) + "{}" + "}".repeat(90))));
    }

    /** Definitions that refer to each other at random, or each to the next. */
    private JsonNode jsonSchema() {
        int count = pick(List.of(3, 10, 40));
        boolean chain = random.nextBoolean();
        String keyword = pick(List.of("allOf", "anyOf", "prefixItems"));
        ObjectNode schema = Json.MAPPER.createObjectNode().put("$ref", "#/$defs/0");
        for (int i = 0; i < count; i++) {
            ArrayNode parts = schema.withObject("$defs")
                    .putObject("" + i)
                    .putArray(keyword)
                    .add(true);
            for (int j = 0; j < 4 && i + 1 < count; j++) {
                parts.addObject().put("$ref", "#/$defs/" + (chain ? i + 1 : random.nextInt(count - 1)));
            }
        }
        return random.nextBoolean() ? schema : TextNode.valueOf(schema.toString());
    }

    private static JsonNode raw(String json) {
        return new POJONode(new RawValue(json));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
