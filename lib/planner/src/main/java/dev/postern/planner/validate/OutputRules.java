package dev.postern.planner.validate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.common.schema.ResultSchema;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.OutputSpec;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.run.ResolvedAgent;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Rejects a part of a recipe's {@code output} that would have no effect, and a schema that cannot be applied. */
final class OutputRules {
    private static final String SCHEMA = "output.schema";

    /** The hashes of valid schemas. A large schema takes a second to check, and each queued Agent is validated again. */
    private static final Set<String> VALID_SCHEMAS = ConcurrentHashMap.newKeySet();

    private static final int MAX_REMEMBERED_SCHEMAS = 1000;

    private OutputRules() {}

    static void check(OutputSpec output, ResolvedAgent agent, Problems problems) {
        if (!output.select().isEmpty() && output.sinks().isEmpty()) {
            problems.add(
                    Reason.INVALID_OUTPUT,
                    "output.select",
                    "output.select filters what sinks get, and there is none: add a sink, or one of type stdout to filter the log");
        }
        String schema = agent.output().schema();
        if (schema != null && agent.cli().reportLanguages() != null) {
            problems.add(
                    Reason.UNENFORCEABLE_SETTING,
                    SCHEMA,
                    "output.schema cannot be enforced for an issue or with languages, because the result of such a run is Postern's own report: remove output.schema");
        } else if (schema != null) {
            checkSchema(schema, problems);
        }
    }

    private static void checkSchema(String schema, Problems problems) {
        String hash = Text.sha256(schema.getBytes(UTF_8));
        if (VALID_SCHEMAS.contains(hash)) {
            return;
        }
        try {
            ResultSchema.of(Json.parseTree(schema)).checkAgainstMetaSchema();
            if (VALID_SCHEMAS.size() >= MAX_REMEMBERED_SCHEMAS) {
                VALID_SCHEMAS.clear();
            }
            VALID_SCHEMAS.add(hash);
        } catch (ResultSchema.TooLarge e) {
            problems.add(Reason.LIMIT_EXCEEDED, SCHEMA, e.explanation());
        } catch (RunFailure e) {
            problems.add(Reason.INVALID_SCHEMA, SCHEMA, e.explanation());
        }
    }
}
