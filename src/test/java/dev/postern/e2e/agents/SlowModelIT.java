package dev.postern.e2e.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import dev.postern.protocol.model.ModelTimeout;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs each real agent CLI against a model that is first overloaded and then silent. The clocks are shortened, unless
 * {@code make slow-model} runs it.
 */
class SlowModelIT {
    private static final boolean REAL_TIME = System.getenv("SLOW_MODEL_REAL_TIME") != null;

    /** With the pauses that a real provider gets, this many refusals take more than ten minutes. */
    private static final int REFUSALS = 30;

    /** Claude Code makes its own pauses, which nothing shortens, so it gets fewer refusals and a lower limit on retries. */
    private static final int REFUSALS_FOR_CLAUDE_CODE = 4;

    /** Without Postern's own settings, each of these would make its CLI give up. */
    private static final String SHORT_CLOCKS = """
{ containers: [{ name: agent, resources: { limits: { memory: 2Gi } }, env: [
  { name: CLAUDE_CODE_MAX_RETRIES, value: '1' },
  { name: API_TIMEOUT_MS, value: '1000' },
  { name: GEMINI_API_HEADERS_TIMEOUT_MS, value: '1000' }] }] }""";

    private static final Duration OVERLOAD = Duration.ofMinutes(REAL_TIME ? 10 : 0);
    private static final Duration SILENCE = REAL_TIME ? Duration.ofMinutes(6) : Duration.ofSeconds(3);

    private final ScriptedModel script = new ScriptedModel(
            List.of(ScriptedModel.ToolCall.bash(Scenario.COMMIT
                    + "; { env; cat $CODEX_HOME/config.toml $OPENCODE_CONFIG; } 2>&1 | grep -oiE 'timeout.{0,20}'")),
            "Done.");
    private final AtomicInteger refusals = new AtomicInteger();
    private final AtomicInteger answers = new AtomicInteger();
    private final AtomicReference<Instant> firstCall = new AtomicReference<>();

    @ParameterizedTest
    @ValueSource(strings = {"sonnet", "opus", "gpt-5.5", "gemini-2.5-pro", "opencode"})
    @Extended
    void neitherEndsTheRunNorCostsAnything(String id) {
        try (Server model = new Server(
                Cluster.ADDRESS,
                0,
                request -> answerSlowly(request, id.matches("sonnet|opus") ? REFUSALS_FOR_CLAUDE_CODE : REFUSALS))) {
            AgentStatus status = Scenario.withAgentCli(id, model)
                    .patchRecipe("max_turns: 2")
                    .patchPod(REAL_TIME ? "{}" : SHORT_CLOCKS)
                    .start()
                    .awaitEnd(OVERLOAD.plus(SILENCE).plusMinutes(REAL_TIME ? 8 : 2));

            AgentRun.assertSucceeded(status);
            assertThat(answers).hasValue(2);
            assertThat(model.requests().getLast().text())
                    .as("the CLI's time limits")
                    .contains(Long.toString(ModelTimeout.CLI.duration().toMillis()));
            assertThat(status.usage().inputTokens()).isEqualTo(2L * ScriptedModel.INPUT_TOKENS);
        }
    }

    private Server.Response answerSlowly(Server.Request request, int maxRefusals) {
        firstCall.compareAndSet(null, Instant.now());
        if (REAL_TIME ? Instant.now().isBefore(firstCall.get().plus(OVERLOAD)) : refusals.get() < maxRefusals) {
            return refusal(request.uri().getPath(), refusals.incrementAndGet());
        }
        if (answers.incrementAndGet() == 1) {
            await().pollDelay(SILENCE).atMost(SILENCE.plusMinutes(1)).until(() -> true);
        }
        return script.handle(request);
    }

    /** The first two come inside a stream, where a provider cannot ask for a shorter pause. */
    private static Server.Response refusal(String path, int number) {
        boolean isOpenAi = path.endsWith("/responses");
        boolean isAnthropic = path.endsWith("/messages");
        String error = isAnthropic
                ? "{\"type\":\"error\",\"error\":{\"type\":\"overloaded_error\",\"message\":\"Overloaded\"}}"
                : isOpenAi
                        ? "{\"type\":\"response.failed\",\"response\":{\"error\":{\"code\":\"rate_limit_exceeded\",\"message\":\"Slow down\"}}}"
                        : "{\"error\":{\"code\":503,\"status\":\"UNAVAILABLE\",\"message\":\"Overloaded\"}}";
        if (number <= 2) {
            return Server.Response.text(
                    200,
                    "text/event-stream",
                    isAnthropic || isOpenAi ? "event: error\ndata: " + error + "\n\n" : error);
        }
        return new Server.Response(
                isAnthropic ? 529 : isOpenAi ? 429 : 503, REAL_TIME ? Map.of() : Map.of("Retry-After", "0"), error);
    }

    @Test
    void claudeCodeDoesNotWaitForAQuotaThatIsUsedUp() {
        try (Server model = new Server(
                Cluster.ADDRESS,
                0,
                _ -> Server.Response.json(429, Map.of("error", Map.of("message", "insufficient_quota"))))) {
            AgentRun.assertFailed(Scenario.withClaudeCode(model).runToEnd(), "insufficient_quota");
            assertThat(model.requests()).hasSize(1);
        }
    }

    @Test
    @Extended
    void aProviderThatFailsUntilTheDeadlineIsNamedAsTheCause() {
        try (Server model = new Server(Cluster.ADDRESS, 0, _ -> Server.Response.json(500, Map.of()))) {
            AgentRun run = Scenario.withClaudeCode(model)
                    .patchStation("deadlineMinutes: 1")
                    .start();

            AgentRun.assertFailed(run.awaitEnd(), "deadline while the model's provider answered with HTTP 500");
            assertThat(Cluster.sh("kubectl agent logs " + run.name() + " || true"))
                    .contains("HTTP 500; trying again");
        }
    }
}
