package dev.postern.planner.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.common.schema.ResultSchema;
import dev.postern.common.text.Json;
import dev.postern.crds.OutputSpec;
import dev.postern.crds.Reason;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.protocol.event.Activity;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.protocol.plan.PodPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The supervisor's part of the recipe's {@code output}. */
final class OutputPlans {
    private static final int MAX_SCHEMA_BYTES = 64 << 10;

    /** A schema that is given as text may be indented. */
    private static final int MAX_SCHEMA_TEXT_CHARS = 8 * MAX_SCHEMA_BYTES;

    private static final int MAX_SCHEMA_DEPTH = 100;

    /** By hash. A large schema takes a second to check, and each queued Agent renders it again. */
    private static final Set<String> VALID_SCHEMAS = ConcurrentHashMap.newKeySet();

    private static final int MAX_REMEMBERED_SCHEMAS = 1000;

    private OutputPlans() {}

    static OutputPlan plan(OutputSpec output) throws Refusal {
        if (!output.select().isEmpty() && output.sinks().isEmpty()) {
            throw new Refusal(
                    Reason.INVALID_OUTPUT,
                    "output.select",
                    "output.select filters what sinks get, and there is none: add one, of type stdout for the log");
        }
        List<OutputPlan.Watch> watch = new ArrayList<>();
        for (OutputSpec.Watch file : output.watch()) {
            if (!path("output.watch", file.path()).startsWith(PodPaths.POD.workspace())) {
                throw new Refusal(
                        Reason.INVALID_OUTPUT,
                        "output.watch",
                        "the path " + file.path() + " of output.watch is outside " + PodPaths.POD.workspace());
            }
            watch.add(new OutputPlan.Watch(file.event(), file.path()));
        }
        return new OutputPlan(
                OutputPlan.Format.valueOf(requireNonNullElse(output.format(), OutputSpec.Format.STREAM_JSON)
                        .name()),
                output.select().stream().map(OutputPlans::selector).toList(),
                output.sinks().stream().anyMatch(sink -> sink.type() == OutputSpec.Sink.Type.STDOUT),
                watch,
                schema(output.schema()));
    }

    static Path path(String field, String text) throws Refusal {
        if (!text.matches("\\P{Cc}+")) {
            throw new Refusal(
                    Reason.INVALID_OUTPUT, field, "a path of " + field + " is empty or holds a control character");
        }
        return PodPaths.POD.workspace().resolve(text).normalize();
    }

    private static OutputPlan.Selector selector(OutputSpec.Selector selector) {
        return new OutputPlan.Selector(
                selector.event() == null
                        ? null
                        : Activity.Kind.valueOf(selector.event().name()),
                RunRequest.given(selector.tool()).orElse(null),
                RunRequest.given(selector.role()).orElse(null),
                selector.contains());
    }

    static boolean isGiven(@Nullable JsonNode schema) {
        return schema != null
                && !schema.isNull()
                && !(schema.isTextual() && schema.asText().isEmpty());
    }

    private static @Nullable String schema(@Nullable JsonNode given) throws Refusal {
        if (given == null || !isGiven(given)) {
            return null;
        }
        if (given.asText().length() > MAX_SCHEMA_TEXT_CHARS) {
            throw Refusal.pastLimit("output.schema", "output.schema", MAX_SCHEMA_TEXT_CHARS, "characters");
        }
        JsonNode schema = given.isTextual() ? Json.parseTree(given.asText().replace("\uFEFF", "")) : given;
        if (isDeeperThan(schema, MAX_SCHEMA_DEPTH)) {
            throw Refusal.pastLimit("output.schema", "output.schema", MAX_SCHEMA_DEPTH, "levels of nesting");
        }
        if (!schema.isObject() || schema.toString().getBytes(UTF_8).length > MAX_SCHEMA_BYTES) {
            throw new Refusal(
                    Reason.INVALID_SCHEMA, "output.schema", "output.schema must be a JSON object of at most 64 KiB");
        }
        try {
            checkOnce(schema);
        } catch (ResultSchema.TooLarge e) {
            throw new Refusal(Reason.LIMIT_EXCEEDED, "output.schema", e.explanation());
        } catch (RunFailure e) {
            throw new Refusal(Reason.INVALID_SCHEMA, "output.schema", e.explanation());
        }
        return schema.toString();
    }

    private static void checkOnce(JsonNode schema) throws RunFailure {
        String hash = ObjectNames.hash(schema.toString());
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
