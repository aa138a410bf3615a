package dev.postern.common.schema;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.AnnotationKeyword;
import com.networknt.schema.DefaultJsonMetaSchemaFactory;
import com.networknt.schema.JsonMetaSchema;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.PathType;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import com.networknt.schema.resource.AllowSchemaLoader;
import dev.postern.common.RunFailure;
import java.util.function.Function;

/** The recipe's {@code output.schema}. Nothing that it refers to is ever fetched, and all work on it is bounded. */
public final class ResultSchema {
    private static final JsonSchemaFactory FACTORY = JsonSchemaFactory.getInstance(
            SpecVersion.VersionFlag.V202012,
            factory -> factory.metaSchema(ignoringUnknownKeywords(JsonMetaSchema.getV202012()))
                    .metaSchemaFactory((iri, outer, config) -> ignoringUnknownKeywords(
                            DefaultJsonMetaSchemaFactory.getInstance().getMetaSchema(iri, outer, config)))
                    .schemaLoaders(loaders -> loaders.add(
                            new AllowSchemaLoader(address -> address.toString().startsWith("classpath:draft")))));

    private static final int MAX_PROBLEMS = 5;
    private static final int MAX_COMPILE_STEPS = 100_000;
    private static final int MAX_CHECK_STEPS = 1_000_000;

    private final JsonNode source;
    private final String draft;

    /** The schema, or the work of validating a result, exceeds a limit. */
    public static final class TooLarge extends RunFailure {
        private TooLarge(String reason) {
            super(reason);
        }
    }

    private interface Work<T> {
        T run() throws RunFailure;
    }

    private ResultSchema(JsonNode source, String draft) {
        this.source = source;
        this.draft = draft;
    }

    public static ResultSchema of(JsonNode source) throws RunFailure {
        return bounded("output.schema cannot be used", () -> {
            JsonSchema schema = compile(source, new SchemaBudget(MAX_COMPILE_STEPS, "steps to compile"));
            SchemaGraph.check(source);
            return new ResultSchema(
                    source, schema.getValidationContext().getMetaSchema().getIri());
        });
    }

    /** Checks the schema against its meta-schema, because a validator ignores many mistakes, such as a misspelt type. */
    public void checkAgainstMetaSchema() throws RunFailure {
        check(
                "output.schema is not a JSON Schema",
                source,
                _ -> FACTORY.getSchema(
                        SchemaLocation.of(draft), lazyConfig().failFast(true).build()));
    }

    public void check(JsonNode result) throws RunFailure {
        check("the agent's result does not meet output.schema", result, budget -> compile(source, budget));
    }

    private static void check(String failurePrefix, JsonNode value, Function<SchemaBudget, JsonSchema> compiler)
            throws RunFailure {
        SchemaBudget budget = new SchemaBudget(MAX_CHECK_STEPS, "steps to check");
        String problems = bounded(failurePrefix, () -> {
            JsonSchema schema = compiler.apply(budget);
            return schema
                    .validate(
                            budget.context(schema.createExecutionContext().getExecutionConfig()),
                            value,
                            OutputFormat.DEFAULT)
                    .stream()
                    .limit(MAX_PROBLEMS)
                    .map(ValidationMessage::getMessage)
                    .collect(joining("; "));
        });
        if (!problems.isEmpty()) {
            throw new RunFailure(failurePrefix + ": " + problems);
        }
    }

    private static JsonSchema compile(JsonNode source, SchemaBudget budget) {
        return FACTORY.getSchema(
                budget.metered(source),
                lazyConfig().regularExpressionFactory(budget::pattern).build());
    }

    /** By default, the library compiles and keeps a copy of a subschema for each chain of references that leads to it. */
    private static SchemaValidatorsConfig.Builder lazyConfig() {
        return SchemaValidatorsConfig.builder()
                .preloadJsonSchema(false)
                .cacheRefs(false)
                .pathType(PathType.LEGACY)
                .errorMessageKeyword("message")
                .nullableKeywordEnabled(true);
    }

    /** By default, the library logs each unknown keyword and remembers it for good. */
    private static JsonMetaSchema ignoringUnknownKeywords(JsonMetaSchema draft) {
        return JsonMetaSchema.builder(draft)
                .unknownKeywordFactory((keyword, _) -> new AnnotationKeyword(keyword))
                .build();
    }

    private static <T> T bounded(String failurePrefix, Work<T> work) throws RunFailure {
        try {
            return work.run();
        } catch (RuntimeException | StackOverflowError e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof SchemaBudget.Exceeded) {
                    throw new TooLarge("output.schema is " + cause.getMessage());
                }
            }
            throw new RunFailure(failurePrefix, e);
        }
    }
}
