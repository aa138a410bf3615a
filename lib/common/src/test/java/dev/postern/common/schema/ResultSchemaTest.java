package dev.postern.common.schema;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultSchemaTest {
    private static ResultSchema schema(String json) throws RunFailure {
        ResultSchema schema = ResultSchema.of(Json.parseTree(json.replace('\'', '"')));
        schema.checkAgainstMetaSchema();
        return schema;
    }

    private static String each(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(joining(","));
    }

    private static String definitions(int count, IntFunction<String> definition) {
        return "{'$ref': '#/$defs/d0', '$defs': {%s}}"
                .formatted(each(count, i -> "'d" + i + "':" + definition.apply(i)));
    }

    private static String reference(int number) {
        return "{'$ref': '#/$defs/d" + number + "'}";
    }

    @Test
    void definitionsThatAllReferToEachOtherBelowPropertiesWork() throws RunFailure {
        String properties = each(10, i -> "'p" + i + "':" + reference(i));
        ResultSchema schema = schema(definitions(10, _ -> "{'type': 'object', 'properties': {" + properties + "}}"));

        schema.check(Json.parseTree("{\"p3\": {\"p7\": {\"p3\": {}}}}"));
        assertThatThrownBy(() -> schema.check(Json.parseTree("{\"p3\": {\"p7\": {\"p3\": 1}}}")))
                .hasMessageContaining("$.p3.p7.p3: integer found, object expected");
    }

    @Test
    void definitionsThatReferToEachOtherForTheSameValueAreRefused() {
        assertThatThrownBy(() ->
                        schema(definitions(10, _ -> "{'anyOf': [" + each(10, ResultSchemaTest::reference) + "]}")))
                .hasMessageContaining("a $ref leads back to itself");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'type': 'array', 'items': {'$ref': '#'}}",
                "{'$anchor': 'list', 'type': 'array', 'items': {'$ref': '#list'}}",
                "{'$dynamicAnchor': 'list', 'type': 'array', 'items': {'$dynamicRef': '#list'}}",
                "{'$id': 'https://example.com/a/root.json', '$ref': 'list.json', '$defs': {'x': {'$id': 'list.json', 'type': 'array', 'items': {'$ref': '#'}}}}",
                "{'$id': 'urn:example:list', 'type': 'array', 'items': {'$ref': 'urn:example:list'}}",
                "{'$ref': '#/$defs/a~1b%20c', '$defs': {'a/b c': {'type': 'array', 'items': {'$ref': '#'}}}}",
                "{'$ref': '#/components/list', 'components': {'list': {'type': 'array', 'items': {'$ref': '#/components/list'}}}}",
                "{'$schema': 'http://json-schema.org/draft-07/schema#', '$ref': '#/definitions/list', 'definitions': {'list': {'$id': '#list', 'type': 'array', 'items': {'$ref': '#list'}}}}",
                "{'$schema': 'https://json-schema.org/draft/2019-09/schema', '$recursiveAnchor': true, 'type': 'array', 'items': {'$recursiveRef': '#'}}",
                "{'type': 'array', 'items': {'items': {'anyOf': [{'type': 'array'}, {'$ref': 'https://json-schema.org/draft/2020-12/schema'}]}}}"
            })
    void eachWayToReferWorks(String json) throws RunFailure {
        ResultSchema schema = schema(json);

        schema.check(Json.parseTree("[[[]], []]"));
        assertThatThrownBy(() -> schema.check(Json.parseTree("[[1]]"))).hasMessageContaining("does not meet");
    }

    @Test
    void aReferenceToNothingIsRefusedHoweverDeepItIs() {
        assertThatThrownBy(() -> schema(definitions(60, i -> "{'items': " + reference(i + 1) + "}")))
                .hasMessageContaining("\"#/$defs/d60\" names nothing");
    }

    static Stream<Arguments> pastALimit() {
        return Stream.of(
                arguments(
                        definitions(41, i -> i == 40 ? "{}" : "{'allOf': [" + each(2, _ -> reference(i + 1)) + "]}"),
                        "10,000 subschemas for one value"),
                arguments("{'allOf': [" + each(3000, _ -> "{}") + "]}", "3,000 subschemas"),
                arguments(
                        "{'if': true, '$anchor': 'a', 'then': ".repeat(60) + "{}" + "}".repeat(60),
                        "100,000 steps to compile"),
                arguments("{'pattern': '" + "a".repeat(4097) + "'}", "4,096 characters in a pattern"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource
    void pastALimit(String json, String limit) {
        assertThatThrownBy(() -> schema(json))
                .isInstanceOf(ResultSchema.TooLarge.class)
                .hasMessageContaining(limit);
    }

    @Test
    void aLargeSchemaAndALargeResultAreInsideTheLimits() throws RunFailure {
        schema("{'properties': {" + each(2999, i -> "'p" + i + "': {'type': 'string'}") + "}}");
        schema(
                        "{'items': {'$ref': '#/$defs/row'}, '$defs': {'row': {'type': 'object', 'required': ['a'], 'properties': {'a': {'type': 'string', 'pattern': '^(?!x)[a-z]+$'}, 'b': {'enum': [1, 2]}}}}}")
                .check(Json.parseTree("[" + each(10_000, _ -> "{\"a\": \"text\", \"b\": 1}") + "]"));
    }

    static Stream<Arguments> aCheckThatWouldNotEndIsStopped() {
        return Stream.of(
                arguments(
                        "{'type': 'array', 'anyOf': [{'items': {'$ref': '#'}}, {'items': {'$ref': '#'}}]}",
                        "[".repeat(60) + "1" + "]".repeat(60)),
                arguments(
                        "{'items': {'allOf': [" + each(1000, _ -> "false") + "]}}", "[" + each(10_000, _ -> "1") + "]"),
                arguments("{'pattern': '^(.*a){20}$'}", "\"" + "a".repeat(60) + "!\""));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource
    void aCheckThatWouldNotEndIsStopped(String json, String result) throws RunFailure {
        ResultSchema schema = schema(json);

        assertThatThrownBy(() -> schema.check(Json.parseTree(result))).hasMessageContaining("1,000,000 steps to check");
    }
}
