package dev.postern.supervisor.output;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.common.RunFailure;
import dev.postern.common.schema.ResultSchema;
import dev.postern.common.text.Json;
import dev.postern.protocol.event.AgentReply;
import dev.postern.protocol.plan.AgentPlan;
import java.util.Optional;

/** Checks the result of an agent that has reported success. */
public interface ResultValidator {
    JsonNode schema();

    AgentOutcome validate(AgentOutcome reported);

    /** @param validated an outcome that {@link #validate} has returned */
    default AgentReply replyIn(AgentOutcome validated) {
        return AgentReply.NONE;
    }

    static Optional<ResultValidator> of(AgentPlan plan) throws RunFailure {
        String schema = plan.output().schema();
        if (schema != null) {
            JsonNode parsed = Json.parseTree(schema);
            return Optional.of(new SchemaValidator(parsed, ResultSchema.of(parsed)));
        }
        return Optional.ofNullable(plan.cli().reportLanguages()).map(ReportValidator::new);
    }

    record SchemaValidator(JsonNode schema, ResultSchema validator) implements ResultValidator {
        @Override
        public AgentOutcome validate(AgentOutcome reported) {
            JsonNode result = reported.resultOrSummary();
            if (result.isMissingNode()) {
                return AgentOutcome.failed("the agent's result is not JSON, so it does not meet output.schema");
            }
            try {
                validator.check(result);
                return reported.withResult(result);
            } catch (RunFailure e) {
                return AgentOutcome.failed(e.explanation());
            }
        }
    }
}
