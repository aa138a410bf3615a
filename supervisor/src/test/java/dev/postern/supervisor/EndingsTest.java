package dev.postern.supervisor;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.kit.Yaml;
import dev.postern.protocol.plan.ModelCli;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.supervisor.output.ResultFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How each CLI's endings are judged. What the flags and settings do is tested on the real CLIs, in {@code EveryCliIT}. */
class EndingsTest {
    private final List<AgentOutcome> givenUp = new ArrayList<>();

    private AgentCli adapter(ModelCli.Kind kind, String model) {
        ModelCli plan = new ModelCli(kind, model, false, List.of(), List.of(), null, true, List.of(), null);
        CliInstallation installation = new CliInstallation(PodPaths.POD);
        return switch (kind) {
            case CLAUDE ->
                new ClaudeCode(plan, installation, new FileToolsOnly(Path.of("rules"), _ -> false), givenUp::add);
            case CODEX -> new Codex(plan, installation);
            case GEMINI -> new GeminiCli(plan, installation);
            case OPENCODE -> new Opencode(plan, installation);
        };
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CLAUDE   | 0 | { type: result, is_error: false, result: Done }                       | Done
            CLAUDE   | 0 |                                                                       | Claude Code exited with code 0 and no result
            CLAUDE   | 0 | { type: result, subtype: success, is_error: true, result: API Error } | Claude Code failed: API Error
            CODEX    | 0 | { item: { type: agent_message, text: Done } }, { type: turn.completed } | Done
            CODEX    | 0 | { item: { type: agent_message, text: Done } }                         | Codex exited with code 0 and no result
            CODEX    | 1 | { type: turn.completed }                                              | Codex exited with code 1 and no result
            CODEX    | 0 | { type: turn.failed, error: { message: busy } }                       | Codex failed: busy
            GEMINI   | 0 | { type: message, role: assistant, content: x }, { type: tool_use }, { type: message, role: assistant, content: Do }, { type: message, role: assistant, content: ne }, { type: result, status: success } | Done
            GEMINI   | 0 | { type: error, message: Blocked }, { type: result, status: error }    | Gemini CLI failed: Blocked
            GEMINI   | 0 | { type: error, message: Loop stopping execution }, { type: result, status: success } | Gemini CLI failed: Loop stopping execution
            GEMINI   | 0 |                                                                       | Gemini CLI exited with code 0 and no result
            OPENCODE | 0 | { type: text, part: { text: Done } }, { type: step_finish, part: { reason: stop } } | Done
            OPENCODE | 0 | { type: step_finish, part: { reason: length } }                       | opencode stopped before the end: length
            OPENCODE | 0 | { type: step_finish, part: { reason: stop } }, { type: step_start }   | opencode exited with code 0 and no result
            OPENCODE | 0 | { type: error, error: { data: { message: busy } } }                   | opencode failed: busy
            """)
    void successNeedsTheClisOwnWord(ModelCli.Kind kind, int exitCode, String events, String expected) {
        AgentCli cli = adapter(kind, "p/m");
        cli.observe("not JSON");
        Yaml.parse("[" + requireNonNullElse(events, "") + "]").forEach(event -> cli.observe(event.toString()));

        assertThat(cli.judge(exitCode))
                .isEqualTo(
                        expected.equals("Done") ? AgentOutcome.succeeded(expected) : AgentOutcome.failed(1, expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            { status: done, summary: { en: Yes., de: Ja. } } |
            { status: done, summary: { en: Yes. } }          | the agent's result has no summary in de
            { status: blocked, reason: no access }           | the agent is blocked: no access
            {}                                               | the agent ended without reporting a result
            """)
    void aRunThatIsAskedForAReportSucceedsOnlyWithOne(String report, String failure) {
        JsonNode json = Yaml.parse(report);
        for (AgentOutcome claimed : List.of(
                AgentOutcome.succeeded("").withResult(json),
                AgentOutcome.succeeded("Here:\n```json\n" + json + "\n```"))) {
            assertThat(new ResultFormat(List.of("en", "de")).judge(claimed))
                    .isEqualTo(
                            failure == null
                                    ? AgentOutcome.succeeded("[en]\nYes.\n\n[de]\nJa.")
                                    : AgentOutcome.failed(1, failure));
        }
    }

    @Test
    void onlyARejectedKeyEndsClaudeCodesRetries() {
        AgentCli cli = adapter(ModelCli.Kind.CLAUDE, "m");
        cli.observe("{\"type\":\"system\",\"subtype\":\"api_retry\",\"error_status\":529}");
        assertThat(givenUp).isEmpty();
        cli.observe("{\"type\":\"system\",\"subtype\":\"api_retry\",\"error_status\":401}");
        assertThat(givenUp).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "CLAUDE, claude-sonnet-4-6[1m], claude-sonnet-4-6 claude-haiku-4-5 claude-3-5-haiku-latest small, claude-opus-4-1 claude-sonnet-4-5",
        "CLAUDE, opus, claude-opus-4-1, claude-sonnet-4-6",
        "CODEX, gpt-5.5, gpt-5.5, gpt-545 gpt-5.5-pro",
        "GEMINI, gemini-3-pro-preview, gemini-3.1-pro-preview-customtools gemini-3-flash-preview, gemini-2.5-pro",
        "OPENCODE, openai/o3, o3, o3-pro"
    })
    void aCliMayCallItsModelAndItsHelpers(ModelCli.Kind kind, String model, String allowed, String refused) {
        String models = adapter(kind, model).models(Map.of("ANTHROPIC_SMALL_FAST_MODEL", "small"));

        assertThat(allowed.split(" ")).allMatch(id -> id.matches(models));
        assertThat(refused.split(" ")).noneMatch(id -> id.matches(models));
    }
}
