package dev.postern.supervisor.output;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.common.RunFailure;
import dev.postern.common.schema.ResultSchema;
import dev.postern.common.text.Json;
import dev.postern.protocol.plan.AgentPlan;
import java.util.Optional;

/** What the result of an agent that says it has succeeded must be. */
public interface ResultValidator {
    JsonNode schema();

    AgentOutcome judge(AgentOutcome claimed);

    static Optional<ResultValidator> of(AgentPlan plan) throws RunFailure {
        String schema = plan.output().schema();
        if (schema != null) {
            return Optional.of(new OfRecipe(Json.parseTree(schema), ResultSchema.of(Json.parseTree(schema))));
        }
        return Optional.ofNullable(plan.cli().reportLanguages()).map(ResultFormat::new);
    }

    record OfRecipe(JsonNode schema, ResultSchema validator) implements ResultValidator {
        @Override
        public AgentOutcome judge(AgentOutcome claimed) {
            JsonNode result = claimed.resultOrSummary();
            if (result.isMissingNode()) {
                return AgentOutcome.failed(1, "the agent's result is not JSON, so it does not meet output.schema");
            }
            try {
                validator.check(result);
                return claimed.withResult(result);
            } catch (RunFailure e) {
                return AgentOutcome.failed(1, e.explanation());
            }
        }
    }
}
