package dev.postern.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import io.fabric8.kubernetes.api.model.Container;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The gateway in a pod, with an agent that calls it behind its CLI's back. */
class GatewayIT {
    /** Defines {@code call MODEL}, which prints the reply's status line. */
    private static final String CALL = """
            call() {
              body='{"model":"'$1'","messages":[]}'
              exec 3<>/dev/tcp/127.0.0.1/${ANTHROPIC_BASE_URL##*:}
              printf 'POST /v1/messages HTTP/1.1\\r\\nHost: x\\r\\nContent-Length: %d\\r\\n\\r\\n%s' ${#body} "$body" >&3
              head -n 1 <&3
            }
            """;

    private static final long ONE_CALL =
            ScriptedModel.INPUT_TOKENS + ScriptedModel.OUTPUT_TOKENS + ScriptedModel.CACHED_TOKENS;

    @AutoClose
    private Server model;

    private Scenario claude(String script) {
        model = new Server(
                Cluster.ADDRESS, 0, new ScriptedModel(List.of(ScriptedModel.ToolCall.bash(CALL + script)), "Done."));
        return Scenario.claude(model);
    }

    private static long total(AgentStatus status) {
        return status.usage().inputTokens()
                + status.usage().outputTokens()
                + status.usage().cachedTokens();
    }

    @Test
    void usageHoldsTheAgentsOwnCallsAndNothingThatItForges() {
        Run run = claude("""
                (call claude-sonnet-4-6); (call claude-opus-4-1); (exec 3<>/dev/tcp/127.0.0.1/17679)
                echo '{"kind":"usage","inputTokens":1}' | tee /dev/termination-log > /proc/$PPID/fd/1""").recipe("delivery: null").start();
        AgentStatus status = run.awaitEnd();

        Run.assertSucceeded(status);
        assertThat(status.output()).contains("HTTP/1.1 200", "HTTP/1.1 403", "17679: Connection refused");
        assertThat(total(status)).isEqualTo(3 * ONE_CALL);
        await().until(() -> run.pods().getFirst().getStatus().getPhase().equals("Succeeded"));
    }

    @Test
    void pastItsBudgetTheRunFailsAndItsWorkIsKept() {
        Scenario scenario = claude(
                        Scenario.COMMIT + "; for i in $(seq 20); do (call claude-sonnet-4-6) & done; sleep 600")
                .recipe("budget: { maxTokens: " + (2 * ONE_CALL + 1) + " }");

        AgentStatus status = scenario.run();

        Run.assertFailed(status, "budget.maxTokens");
        assertThat(model.calls()).hasSize(3);
        assertThat(total(status)).isEqualTo(3 * ONE_CALL);
        assertThat(status.delivery().undelivered().kept()).isTrue();
        scenario.repo.assertUntouched();
    }

    @Test
    void aGatewayThatIsKilledStaysDownAndEndsTheRun() {
        Run run = claude("sleep 600").start();
        await().atMost(Duration.ofMinutes(1)).until(() -> !model.calls().isEmpty());

        Cluster.sh(
                "sleep 1; kubectl exec job/agent-job-" + run.name() + " --container gateway -- sh -c 'kill 1' || true");
        AgentStatus status = run.awaitEnd(Run.PROMPTLY);

        Run.assertFailed(status, "gateway's container ended");
        assertThat(total(status)).isEqualTo(ONE_CALL);
    }

    @Test
    void aProviderThatItCannotFrontGetsItsCredentialsAsAnySecret() {
        model = new Server(Cluster.ADDRESS, 0, _ -> Server.Answer.json(400, Map.of("message", "signed and seen")));
        Run run = Scenario.claude(model)
                .recipe("""
                        resources:
                          secrets: [{ name: AWS_SECRET_ACCESS_KEY, ref: %s }]
                          env:
                            - { name: CLAUDE_CODE_USE_BEDROCK, value: '1' }
                            - { name: ANTHROPIC_BEDROCK_BASE_URL, value: '%s' }
                            - { name: AWS_ENDPOINT_URL, value: '%2$s' }
                            - { name: AWS_ACCESS_KEY_ID, value: made-up }
                            - { name: AWS_REGION, value: us-east-1 }
                            - { name: AWS_EC2_METADATA_DISABLED, value: 'true' }
                        """.formatted(Cluster.secret("made-up-secret"), model.url()))
                .start();

        Run.assertFailed(run.awaitEnd(), "signed and seen");
        assertThat(model.calls().getLast().header("Authorization")).startsWith("AWS4-HMAC-SHA256 Credential=made-up/");
        assertThat(run.pods().getFirst().getSpec().getContainers())
                .map(Container::getName)
                .containsExactly("courier", "agent");
    }

    @Test
    void aSubscriptionTokenGoesAsClaudeCodeWouldSendIt() {
        Run.assertSucceeded(claude("true")
                .recipe("resources: { secrets: [{ name: CLAUDE_CODE_OAUTH_TOKEN, ref: %s }] }"
                        .formatted(Cluster.secret("made-up-subscription\n")))
                .run());

        Server.Call call = model.calls().getLast();
        assertThat(call.header("Authorization") + call.header("x-api-key")).isEqualTo("Bearer made-up-subscription");
        assertThat(call.header("anthropic-beta")).contains("oauth");
    }
}
