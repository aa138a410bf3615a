package dev.postern.operator.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.OutputSpec;
import dev.postern.protocol.Activity;
import dev.postern.protocol.Json;
import dev.postern.protocol.OutputPlan;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.ResultSchema;
import dev.postern.protocol.RunFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The supervisor's part of the recipe's {@code output}. */
final class Outputs {
    private static final int MAX_SCHEMA_BYTES = 64 << 10;

    /** A schema that is given as text may be indented. */
    private static final int MAX_SCHEMA_TEXT_CHARS = 8 * MAX_SCHEMA_BYTES;

    private static final int MAX_SCHEMA_DEPTH = 100;

    /** By hash. A large schema takes a second to check, and each queued Agent renders it again. */
    private static final Set<String> VALID_SCHEMAS = ConcurrentHashMap.newKeySet();

    private static final int MAX_REMEMBERED_SCHEMAS = 1000;

    private Outputs() {}

    static OutputPlan plan(OutputSpec output) throws Refusal {
        if (!output.select().isEmpty() && output.sinks().isEmpty()) {
            throw new Refusal(
                    "InvalidOutput",
                    "output.select",
                    "output.select filters what sinks get, and there is none: add one, of type stdout for the log");
        }
        List<OutputPlan.Watch> watch = new ArrayList<>();
        for (OutputSpec.Watch file : output.watch()) {
            if (!path("output.watch", file.path()).startsWith(PodPaths.POD.workspace())) {
                throw new Refusal(
                        "InvalidOutput",
                        "output.watch",
                        "the path " + file.path() + " of output.watch is outside " + PodPaths.POD.workspace());
            }
            watch.add(new OutputPlan.Watch(file.event(), file.path()));
        }
        return new OutputPlan(
                OutputPlan.Format.valueOf(requireNonNullElse(output.format(), OutputSpec.Format.STREAM_JSON)
                        .name()),
                output.select().stream().map(Outputs::selector).toList(),
                output.sinks().stream().anyMatch(sink -> sink.type() == OutputSpec.Sink.Type.STDOUT),
                watch,
                schema(output.schema()));
    }

    static Path path(String field, String text) throws Refusal {
        if (!text.matches("\\P{Cc}+")) {
            throw new Refusal("InvalidOutput", field, "a path of " + field + " is empty or holds a control character");
        }
        return PodPaths.POD.workspace().resolve(text).normalize();
    }

    private static OutputPlan.Selector selector(OutputSpec.Selector selector) {
        return new OutputPlan.Selector(
                selector.event() == null
                        ? null
                        : Activity.Kind.valueOf(selector.event().name()),
                Run.given(selector.tool()).orElse(null),
                Run.given(selector.role()).orElse(null),
                selector.contains());
    }

    private static @Nullable String schema(@Nullable JsonNode given) throws Refusal {
        if (given == null
                || given.isNull()
                || (given.isTextual() && given.asText().isEmpty())) {
            return null;
        }
        if (given.asText().length() > MAX_SCHEMA_TEXT_CHARS) {
            throw Refusal.pastLimit("output.schema", "output.schema", MAX_SCHEMA_TEXT_CHARS, "characters");
        }
        JsonNode schema = given.isTextual() ? Json.tree(given.asText().replace("\uFEFF", "")) : given;
        if (isDeeperThan(schema, MAX_SCHEMA_DEPTH)) {
            throw Refusal.pastLimit("output.schema", "output.schema", MAX_SCHEMA_DEPTH, "levels of nesting");
        }
        if (!schema.isObject() || schema.toString().getBytes(UTF_8).length > MAX_SCHEMA_BYTES) {
            throw new Refusal(
                    "InvalidSchema", "output.schema", "output.schema must be a JSON object of at most 64 KiB");
        }
        try {
            checkOnce(schema);
        } catch (ResultSchema.TooLarge e) {
            throw new Refusal("LimitExceeded", "output.schema", e.reason());
        } catch (RunFailure e) {
            throw new Refusal("InvalidSchema", "output.schema", e.reason());
        }
        return schema.toString();
    }

    private static void checkOnce(JsonNode schema) throws RunFailure {
        String hash = Names.hash(schema.toString());
        if (!VALID_SCHEMAS.contains(hash)) {
            ResultSchema.of(schema).checkItself();
            if (VALID_SCHEMAS.size() >= MAX_REMEMBERED_SCHEMAS) {
                VALID_SCHEMAS.clear();
            }
            VALID_SCHEMAS.add(hash);
        }
    }

    private static boolean isDeeperThan(JsonNode value, int levels) {
        return levels < 0 || value.valueStream().anyMatch(child -> isDeeperThan(child, levels - 1));
    }
}
