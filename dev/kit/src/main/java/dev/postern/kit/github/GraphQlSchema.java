package dev.postern.kit.github;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.kit.Server;
import graphql.ParseAndValidate;
import graphql.introspection.IntrospectionResultToSchema;
import graphql.parser.Parser;
import graphql.schema.GraphQLSchema;
import graphql.schema.idl.SchemaParser;
import graphql.schema.idl.UnExecutableSchemaGenerator;
import graphql.validation.ValidationError;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Validates queries against GitHub's GraphQL schema, which {@code dev/tools} installs. */
final class GraphQlSchema {
    private static final GraphQLSchema SCHEMA = load();
    private static final Map<String, List<String>> PROBLEMS_BY_QUERY = new ConcurrentHashMap<>();

    private GraphQlSchema() {}

    static List<String> check(JsonNode request) {
        return PROBLEMS_BY_QUERY.computeIfAbsent(
                request.path("query").asText(),
                query -> ParseAndValidate.validate(SCHEMA, Parser.parse(query)).stream()
                        .map(ValidationError::getMessage)
                        .toList());
    }

    private static GraphQLSchema load() {
        File file = new File(requireNonNull(
                System.getenv("GITHUB_GRAPHQL"), "GITHUB_GRAPHQL is not set: run the tests with dev/mvn"));
        try {
            Map<String, Object> introspection = Server.JSON.readValue(file, new TypeReference<>() {});
            return UnExecutableSchemaGenerator.makeUnExecutableSchema(new SchemaParser()
                    .buildRegistry(new IntrospectionResultToSchema().createSchemaDefinition(introspection)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
