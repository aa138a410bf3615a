package dev.postern.e2e.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import io.fabric8.kubernetes.api.model.Container;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tests the gateway in a pod. The agent also calls it directly from its shell, bypassing the CLI. */
class GatewayIT {
    /** Defines the shell function {@code call MODEL}, which calls the gateway and prints the reply's status line. */
    private static final String CALL = """
            call() {
              body='{"model":"'$1'","messages":[]}'
              port_and_path=${ANTHROPIC_BASE_URL##*:}; exec 3<>/dev/tcp/127.0.0.1/${port_and_path%/*}
              printf 'POST /%s/v1/messages HTTP/1.1\\r\\nHost: x\\r\\nContent-Length: %d\\r\\n\\r\\n%s' ${port_and_path#*/} ${#body} "$body" >&3
              head -n 1 <&3
            }
            """;

    private static final long TOKENS_PER_CALL =
            ScriptedModel.INPUT_TOKENS + ScriptedModel.OUTPUT_TOKENS + ScriptedModel.CACHED_TOKENS;

    @AutoClose
    private Server model;

    private Scenario claude(String script) {
        model = new Server(
                Cluster.ADDRESS, 0, new ScriptedModel(List.of(ScriptedModel.ToolCall.bash(CALL + script)), "Done."));
        return Scenario.withClaudeCode(model);
    }

    private static long totalTokens(AgentStatus status) {
        return status.usage().inputTokens()
                + status.usage().outputTokens()
                + status.usage().cachedTokens();
    }

    @Test
    void usageCountsTheAgentsDirectCallsAndIgnoresForgedUsageEvents() {
        AgentRun run = claude("""
                (call claude-sonnet-4-6); (call claude-fable-5); (exec 3<>/dev/tcp/127.0.0.1/17679)
                echo '{"kind":"usage","inputTokens":1}' | tee /dev/termination-log > /proc/$PPID/fd/1""").patchRecipe("delivery: null").start();
        AgentStatus status = run.awaitEnd();

        AgentRun.assertSucceeded(status);
        assertThat(status.output()).contains("HTTP/1.1 200", "HTTP/1.1 403", "17679: Connection refused");
        assertThat(totalTokens(status)).isEqualTo(3 * TOKENS_PER_CALL);
        await().until(() -> run.pods().getFirst().getStatus().getPhase().equals("Succeeded"));
    }

    @Test
    void aRunThatExceedsItsBudgetFailsAndItsWorkIsKept() {
        Scenario scenario = claude(
                        Scenario.COMMIT + "; for i in $(seq 20); do (call claude-sonnet-4-6) & done; sleep 600")
                .patchRecipe("budget: { maxTokens: " + (2 * TOKENS_PER_CALL + 1) + " }");

        AgentStatus status = scenario.runToEnd();

        AgentRun.assertFailed(status, "budget.maxTokens");
        assertThat(model.requests()).hasSize(3);
        assertThat(totalTokens(status)).isEqualTo(3 * TOKENS_PER_CALL);
        assertThat(status.delivery().undelivered().kept()).isTrue();
        scenario.repo.assertUntouched();
    }

    @Test
    void aModelThatLoopsIsStoppedAtTheChartsDefaultCost() {
        ScriptedModel script =
                new ScriptedModel(Collections.nCopies(20, ScriptedModel.ToolCall.bash(Scenario.COMMIT)), "Done.");
        model = new Server(Cluster.ADDRESS, 0, request -> {
            Server.Response reply = script.handle(request);
            return new Server.Response(
                    200,
                    reply.headers(),
                    reply.body()
                            .replace("\"output_tokens\":" + ScriptedModel.OUTPUT_TOKENS, "\"output_tokens\":120000"));
        });
        AgentRun run = Scenario.withClaudeCode(model)
                .patchRecipe("model: claude-sonnet-4-6")
                .start();

        AgentStatus status = run.awaitEnd();

        AgentRun.assertFailed(status, "$21.60 against the chart's run.budget.maxCostUsd of $20.00");
        assertThat(model.requests()).hasSize(12);
        assertThat(status.delivery().undelivered().kept()).isTrue();
        assertThat(Cluster.sh("kubectl agent list | grep '^" + run.name() + " '"))
                .contains("$21.60");
    }

    @Test
    void aGatewayThatIsKilledStaysDownAndEndsTheRun() {
        AgentRun run = claude("sleep 600").start();
        await().atMost(AgentRun.LONG_TIMEOUT).until(() -> !model.requests().isEmpty());

        Cluster.sh(
                "sleep 1; kubectl exec job/agent-job-" + run.name() + " --container gateway -- sh -c 'kill 1' || true");
        AgentStatus status = run.awaitEnd(AgentRun.SHORT_TIMEOUT);

        AgentRun.assertFailed(status, "gateway's container ended");
        assertThat(totalTokens(status)).isEqualTo(TOKENS_PER_CALL);
    }

    @Test
    void aProviderThatBypassesTheGatewayGetsItsCredentialsAsOrdinarySecrets() {
        model = new Server(Cluster.ADDRESS, 0, _ -> Server.Response.json(400, Map.of("message", "signed and seen")));
        AgentRun run = Scenario.withClaudeCode(model)
                .patchRecipe("""
                        resources:
                          secrets: [{ name: AWS_SECRET_ACCESS_KEY, ref: %s }]
                          env:
                            - { name: CLAUDE_CODE_USE_BEDROCK, value: '1' }
                            - { name: ANTHROPIC_BEDROCK_BASE_URL, value: '%s' }
                            - { name: AWS_ENDPOINT_URL, value: '%2$s' }
                            - { name: AWS_ACCESS_KEY_ID, value: made-up }
                            - { name: AWS_REGION, value: us-east-1 }
                            - { name: AWS_EC2_METADATA_DISABLED, value: 'true' }
                        """.formatted(Cluster.addSecretKey("made-up-secret"), model.url()))
                .allowing(model.url())
                .start();

        AgentRun.assertFailed(run.awaitEnd(), "signed and seen");
        assertThat(model.requests().getLast().header("Authorization"))
                .startsWith("AWS4-HMAC-SHA256 Credential=made-up/");
        assertThat(run.pods().getFirst().getSpec().getContainers())
                .map(Container::getName)
                .containsExactlyInAnyOrder("courier", "gateway", "agent");
        assertThat(run.status().usage()).isNull();
    }

    @Test
    void aSubscriptionTokenIsSentWithClaudeCodesOauthHeaders() {
        AgentRun.assertSucceeded(claude("true")
                .patchRecipe("resources: { secrets: [{ name: CLAUDE_CODE_OAUTH_TOKEN, ref: %s }] }"
                        .formatted(Cluster.addSecretKey("made-up-subscription\n")))
                .runToEnd());

        Server.Request request = model.requests().getLast();
        assertThat(request.header("Authorization") + request.header("x-api-key"))
                .isEqualTo("Bearer made-up-subscription");
        assertThat(request.header("anthropic-beta")).contains("oauth");
    }
}
