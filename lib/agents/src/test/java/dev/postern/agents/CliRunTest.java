package dev.postern.agents;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.RunContext;
import dev.postern.kit.Yaml;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.protocol.plan.PodPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each CLI's output says of the outcome, and which models it may call. What the flags and settings do is tested on the real CLIs, in {@code EveryCliIT}. */
class CliRunTest {
    private final List<AgentOutcome> aborts = new ArrayList<>();

    private CliRun newRun(String id, String model) {
        CliPlan plan = new CliPlan(
                id, model, List.of(), new CliPlan.Tools(false, List.of(), List.of(), true), null, List.of(), null);
        return AgentClis.byId(id)
                .newRun(new RunContext(plan, OutputPlan.DEFAULT, PodPaths.POD, Invocation::start, aborts::add));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            claude   | 0 | { type: result, is_error: false, result: Done }                       | Done
            claude   | 0 |                                                                       | Claude Code exited with code 0 and no result
            claude   | 0 | { type: result, subtype: success, is_error: true, result: API Error } | Claude Code failed: API Error
            codex    | 0 | { item: { type: agent_message, text: Done } }, { type: turn.completed } | Done
            codex    | 0 | { item: { type: agent_message, text: Done } }                         | Codex exited with code 0 and no result
            codex    | 1 | { type: turn.completed }                                              | Codex exited with code 1 and no result
            codex    | 0 | { type: turn.failed, error: { message: busy } }                       | Codex failed: busy
            gemini   | 0 | { type: message, role: assistant, content: x }, { type: tool_use }, { type: message, role: assistant, content: Do }, { type: message, role: assistant, content: ne }, { type: result, status: success } | Done
            gemini   | 0 | { type: error, message: Blocked }, { type: result, status: error }    | Gemini CLI failed: Blocked
            gemini   | 0 | { type: error, message: Loop stopping execution }, { type: result, status: success } | Gemini CLI failed: Loop stopping execution
            gemini   | 0 |                                                                       | Gemini CLI exited with code 0 and no result
            opencode | 0 | { type: text, part: { text: Done } }, { type: step_finish, part: { reason: stop } } | Done
            opencode | 0 | { type: step_finish, part: { reason: length } }                       | opencode stopped before the end: length
            opencode | 0 | { type: step_finish, part: { reason: stop } }, { type: step_start }   | opencode exited with code 0 and no result
            opencode | 1 | { type: error, error: { name: ContextOverflowError } }, { type: text, part: { text: Done } }, { type: step_finish, part: { reason: stop } } | Done
            opencode | 1 | { type: step_finish, part: { reason: stop } }, { type: error, error: { name: ContextOverflowError } } | opencode failed: the conversation no longer fits the model's context window
            opencode | 0 | { type: error, error: { data: { message: busy } } }                   | opencode failed: busy
            """)
    void aRunSucceedsOnlyIfItsCliReportsSuccess(String cli, int exitCode, String events, String expected) {
        CliRun run = newRun(cli, "p/m");
        run.observe("not JSON");
        Yaml.parse("[" + requireNonNullElse(events, "") + "]").forEach(event -> run.observe(event.toString()));

        assertThat(run.outcome(exitCode))
                .isEqualTo(
                        expected.equals("Done") ? AgentOutcome.succeeded(expected) : AgentOutcome.failed(1, expected));
    }

    @Test
    void onlyARejectedKeyEndsClaudeCodesRetries() {
        CliRun run = newRun("claude", "m");
        run.observe("{\"type\":\"system\",\"subtype\":\"api_retry\",\"error_status\":529}");
        assertThat(aborts).isEmpty();
        assertThat(run.failureBeingRetried()).contains("the model's provider answered with HTTP 529");
        run.observe("{\"type\":\"assistant\"}");
        assertThat(run.failureBeingRetried()).isEmpty();
        run.observe("{\"type\":\"system\",\"subtype\":\"api_retry\",\"error_status\":401}");
        assertThat(aborts).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "claude, claude-sonnet-4-6[1m], claude-sonnet-4-6 claude-haiku-4-5 claude-3-5-haiku-latest small, claude-opus-4-1 claude-sonnet-4-5",
        "claude, opus, claude-opus-4-1, claude-sonnet-4-6",
        "claude, claude-fable-5-2, claude-fable-5-1 claude-opus-5 claude-opus-4-8, claude-opus-4-1 claude-sonnet-5",
        "claude, claude-sonnet-5-6, claude-sonnet-5-5, claude-opus-5 claude-sonnet-4-6",
        "codex, gpt-5.5, gpt-5.5, gpt-545 gpt-5.5-pro",
        "gemini, gemini-3-pro-preview, gemini-3.1-pro-preview-customtools gemini-3-flash-preview, gemini-2.5-pro",
        "opencode, openai/o3, o3, o3-pro"
    })
    void aCliMayCallItsModelAndItsHelpers(String cli, String model, String allowed, String refused) {
        AllowedModels patterns = newRun(cli, model).allowedModels(Map.of("ANTHROPIC_SMALL_FAST_MODEL", "small"));
        String models = patterns.own() + "|" + patterns.helpers();

        assertThat(allowed.split(" ")).allMatch(id -> id.matches(models));
        assertThat(refused.split(" ")).noneMatch(id -> id.matches(models));
    }
}
