package dev.postern.planner.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.OutputSpec;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.event.Activity;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.protocol.plan.PodPaths;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the part of a recipe's {@code output} that the supervisor applies. */
final class OutputResolver {
    private static final String SCHEMA = "output.schema";
    private static final int MAX_SCHEMA_BYTES = 64 << 10;

    /** A schema that is given as text may be indented. */
    private static final int MAX_SCHEMA_TEXT_CHARS = 8 * MAX_SCHEMA_BYTES;

    private static final int MAX_SCHEMA_DEPTH = 100;

    private OutputResolver() {}

    static OutputPlan resolve(OutputSpec output, Problems problems) {
        return new OutputPlan(
                OutputPlan.Format.valueOf(requireNonNullElse(output.format(), OutputSpec.Format.STREAM_JSON)
                        .name()),
                output.select().stream().map(OutputResolver::selector).toList(),
                output.sinks().stream().anyMatch(sink -> sink.type() == OutputSpec.Sink.Type.STDOUT),
                ListEntry.of("output.watch", output.watch()).stream()
                        .flatMap(file -> problems.attempt(() -> watch(file)).stream())
                        .toList(),
                Optional.ofNullable(output.schema())
                        .filter(given -> !given.isNull()
                                && !(given.isTextual() && given.asText().isEmpty()))
                        .flatMap(given -> problems.attempt(() -> schema(given)))
                        .orElse(null));
    }

    /** A relative path starts at the workspace. */
    static Path absolutePath(String field, String text) throws Rejection {
        if (!text.matches("\\P{Cc}+")) {
            throw new Rejection(
                    Reason.INVALID_OUTPUT,
                    field,
                    field + " is empty or contains a control character: set it to the path of a file");
        }
        return PodPaths.POD.workspace().resolve(text).normalize();
    }

    private static OutputPlan.Watch watch(ListEntry<OutputSpec.Watch> entry) throws Rejection {
        OutputSpec.Watch file = entry.value();
        String field = entry.field() + ".path";
        if (!absolutePath(field, file.path()).startsWith(PodPaths.POD.workspace())) {
            throw new Rejection(
                    Reason.INVALID_OUTPUT,
                    field,
                    "the path " + file.path() + " of output.watch is outside " + PodPaths.POD.workspace()
                            + ": name a file inside it");
        }
        return new OutputPlan.Watch(file.event(), file.path());
    }

    private static OutputPlan.Selector selector(OutputSpec.Selector selector) {
        return new OutputPlan.Selector(
                selector.event() == null
                        ? null
                        : Activity.Kind.valueOf(selector.event().name()),
                OptionalText.of(selector.tool()).orElse(null),
                OptionalText.of(selector.role()).orElse(null),
                selector.contains());
    }

    /** Returns the schema as compact JSON. */
    private static String schema(JsonNode given) throws Rejection {
        if (given.asText().length() > MAX_SCHEMA_TEXT_CHARS) {
            throw new Rejection(Problem.limitExceeded(SCHEMA, SCHEMA, MAX_SCHEMA_TEXT_CHARS, "characters"));
        }
        JsonNode schema = given.isTextual() ? Json.parseTree(given.asText().replace("\uFEFF", "")) : given;
        if (isDeeperThan(schema, MAX_SCHEMA_DEPTH)) {
            throw new Rejection(Problem.limitExceeded(SCHEMA, SCHEMA, MAX_SCHEMA_DEPTH, "levels of nesting"));
        }
        String json = schema.toString();
        if (!schema.isObject() || json.getBytes(UTF_8).length > MAX_SCHEMA_BYTES) {
            throw new Rejection(Reason.INVALID_SCHEMA, SCHEMA, "output.schema must be a JSON object of at most 64 KiB");
        }
        return json;
    }

    private static boolean isDeeperThan(JsonNode value, int levels) {
        return levels < 0 || value.valueStream().anyMatch(child -> isDeeperThan(child, levels - 1));
    }
}
