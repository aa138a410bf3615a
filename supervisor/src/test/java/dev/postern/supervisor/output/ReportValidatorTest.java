package dev.postern.supervisor.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.kit.Yaml;
import dev.postern.protocol.event.AgentReply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportValidatorTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            { status: done, summary: { en: Yes., de: Ja. } } |
            { status: done, summary: { en: Yes. } }          | the agent's result has no summary in de
            { status: blocked, reason: no access }           | the agent is blocked: no access
            {}                                               | the agent ended without reporting a result
            """)
    void aRunThatIsAskedForAReportSucceedsOnlyWithOne(String report, String failure) {
        JsonNode json = Yaml.parse(report);
        for (AgentOutcome reported : List.of(
                AgentOutcome.succeeded("").withResult(json),
                AgentOutcome.succeeded("Here:\n```json\n" + json + "\n```"))) {
            assertThat(new ReportValidator(List.of("en", "de")).validate(reported))
                    .usingRecursiveComparison()
                    .ignoringFields("result")
                    .isEqualTo(
                            failure == null
                                    ? AgentOutcome.succeeded("**en**\n\nYes.\n\n**de**\n\nJa.")
                                    : AgentOutcome.failed(1, failure));
        }
    }

    @Test
    void aReplyNeedsNoSummaryAndTheReasonForBeingBlockedIsAQuestion() {
        ReportValidator validator = new ReportValidator(List.of("en"));
        AgentOutcome answered = validator.validate(AgentOutcome.succeeded("")
                .withResult(Yaml.parse("{ status: done, reply: Fine., answers: [{ thread: 2, text: Because. }] }")));
        AgentOutcome blocked =
                validator.validate(AgentOutcome.succeeded("{\"status\": \"blocked\", \"reason\": \"Which one?\"}"));

        assertThat(answered.failure()).isNull();
        assertThat(validator.replyIn(answered)).isEqualTo(new AgentReply("Fine.", "", Map.of("2", "Because.")));
        assertThat(validator.replyIn(blocked)).isEqualTo(new AgentReply("", "Which one?", Map.of()));
    }
}
