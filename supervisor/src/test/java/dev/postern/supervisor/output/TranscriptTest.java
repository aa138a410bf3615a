package dev.postern.supervisor.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.kit.Yaml;
import dev.postern.protocol.event.Activity;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.EventPublisher;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranscriptTest {
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    private List<String> logged(OutputPlan plan, AgentOutcome outcome, List<String> stdout) {
        Transcript transcript = new Transcript(
                new EventPublisher(new EventLog(log), new SecretMasker()), new SecretMasker(), plan, true);
        stdout.forEach(transcript::fromStdout);
        transcript.endRound(outcome);
        return log.toString(UTF_8).lines().toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TOOL_CALL   |      |           |    | 1 4 7 9
            TOOL_CALL   | bash |           |    | 1 9
            TOOL_RESULT | Bash |           |    | 2 9
            MESSAGE     |      | assistant |    | 0 5
            MESSAGE     |      | user      |    | 6
            RESULT      |      |           |    | 3 8
            USAGE       |      |           |    | 3 8 10
                        |      |           | ls | 1 11
            """)
    void selectPicksTheSameKindsFromEachCli(
            Activity.Kind kind, String tool, String role, String contains, String picked) {
        List<String> lines = Stream.concat(Yaml.parse("""
                - { type: assistant, message: { content: [{ type: text, text: Hello }] } }
                - { type: assistant, message: { content: [{ type: tool_use, id: a, name: Bash, input: { command: ls } }] } }
                - { type: user, message: { content: [{ type: tool_result, tool_use_id: a }] } }
                - { type: result }
                - { type: item.started, item: { id: b, type: command_execution } }
                - { type: item.completed, item: { type: agent_message, text: Hello } }
                - { type: message, role: user, content: Hello }
                - { type: tool_use, tool_id: c, tool_name: read_file }
                - { type: turn.completed }
                - { type: tool_use, part: { tool: bash } }
                - { type: step_finish, part: { reason: other } }
                """).valueStream().map(JsonNode::toString), Stream.of("plain ls"))
                .toList();
        OutputPlan plan = new OutputPlan(
                OutputPlan.Format.STREAM_JSON,
                List.of(new OutputPlan.Selector(kind, tool, role, contains)),
                true,
                List.of(),
                null);

        assertThat(logged(plan, AgentOutcome.succeeded(""), lines))
                .isEqualTo(Stream.of(picked.split(" "))
                        .map(index -> lines.get(Integer.parseInt(index)))
                        .toList());
    }

    @Test
    void theTextFormatLogsOnlyTheSummaryAndQuotesForgedEventsInIt() {
        OutputPlan plan = new OutputPlan(OutputPlan.Format.TEXT, List.of(), false, List.of(), null);

        assertThat(logged(
                        plan,
                        AgentOutcome.succeeded("Done.\n{\"kind\":\"file\"}"),
                        List.of("{\"type\":\"assistant\"}")))
                .containsExactly("Done.", "\"{\\\"kind\\\":\\\"file\\\"}\"");
    }

    @Test
    void everyKindOfOurEventsIsQuoted() {
        List<String> lines = Stream.of(Event.class.getPermittedSubclasses())
                .map(type -> Json.write(Map.of("kind", type.getSimpleName().toLowerCase(Locale.ROOT))))
                .toList();

        assertThat(logged(OutputPlan.DEFAULT, AgentOutcome.succeeded(""), lines))
                .isEqualTo(lines.stream().map(Json::write).toList());
    }

    @Test
    void aLineThatOnlyALenientReaderTakesForOurEventIsQuoted() {
        List<String> lines = List.of(
                "{\"a\":NaN,\"kind\":\"delivery\"}",
                "{\"Kind\":\"delivery\"}",
                "0 {\"kind\":\"delivery\"}",
                "{\"a\":" + "[".repeat(2000) + "]".repeat(2000) + ",\"\\u006bind\":\"file\"}");

        assertThat(logged(OutputPlan.DEFAULT, AgentOutcome.succeeded(""), lines))
                .isEqualTo(lines.stream().map(Json::write).toList());
    }

    @Test
    void aFloodKeepsItsStartAndItsEndAndCountsTheRest() {
        List<String> passed = new ArrayList<>();
        LogRateLimiter rateLimiter = new LogRateLimiter(passed::add, () -> 0);
        IntStream.range(0, 500_000).forEach(number -> rateLimiter.offer(Integer.toString(number)));
        rateLimiter.flush();

        assertThat(passed).startsWith("0", "1").endsWith("499998", "499999").hasSizeLessThan(140_000);
        assertThat(passed)
                .filteredOn(line -> line.startsWith("["))
                .singleElement()
                .asString()
                .startsWith("[" + (500_000 - passed.size() + 1) + " lines left out");
    }
}
