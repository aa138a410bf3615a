package dev.postern.supervisor.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.postern.agents.AgentClis;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.kit.Server;
import dev.postern.protocol.command.EnvironmentPlan;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.model.ModelApi;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.supervisor.process.ContainerEnvironment;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the agent gets of the variables that its container has. The test plays the gateway. */
@Timeout(30)
class GatewayConnectionTest {
    private static final String KEY = "made-up-anthropic-key";
    private static final String TOKEN = "made-up-token-of-a-proxy";
    private static final String BEDROCK = "CLAUDE_CODE_USE_BEDROCK";

    private final Map<String, String> container = new HashMap<>(Map.of(
            "ANTHROPIC_API_KEY",
            KEY + "\n",
            "OPENAI_API_KEY",
            "made-up-openai-key",
            "COPY",
            "Bearer " + KEY,
            "TEAM",
            "payments"));
    private final SecretMasker masker = new SecretMasker();
    private int port;

    @AutoClose
    private ControlChannel gateway;

    @AutoClose
    private ControlChannel supervisor;

    @BeforeEach
    void connect() throws Exception {
        port = Server.freePort();
        FutureTask<ControlChannel> accepted = new FutureTask<>(() -> ControlChannel.acceptOne(port, () -> {}));
        Thread.ofPlatform().daemon().start(accepted);
        supervisor = ControlChannel.connect(port, () -> false);
        gateway = accepted.get();
        gateway.send(new GatewayReply.Ready(
                new GatewayReply.Model(URI.create("http://127.0.0.1:1"), "ANTHROPIC_API_KEY"), null, Map.of()));
    }

    private Map<String, String> open(String bypassProblem, String... gatewayOnlyVariables) throws Exception {
        AgentPlan.Gateway gatewayPlan = new AgentPlan.Gateway(
                new AgentPlan.Model(ModelApi.ANTHROPIC, bypassProblem, List.of(gatewayOnlyVariables)), "", port);
        EnvironmentPlan plan = new EnvironmentPlan(
                Map.of("GEMINI_API_KEY", "for-the-tests"), Map.of(), List.of(), ModelApi.allCredentials());
        InitResult initResult = Json.MAPPER.convertValue(
                Map.of("tokens", Map.of(), "masked", List.of(), "network", Map.of()), InitResult.class);
        return new GatewayConnection(gatewayPlan, supervisor)
                .open(
                        AgentClis.byId("claude"),
                        AllowedModels.only("m"),
                        ContainerEnvironment.assemble(container, plan, initResult, masker),
                        _ -> {})
                .environment()
                .variables();
    }

    private GatewayMessage received() throws IOException {
        return gateway.receive(GatewayMessage.class).orElseThrow();
    }

    @Test
    void theGatewayGetsItsProvidersKeyAndTheAgentGetsNoneUnderAnyName() throws Exception {
        container.putAll(
                Map.of("ANTHROPIC_CUSTOM_HEADERS", "X-Team: payments\nX-Proxy:" + TOKEN, "PROXY_TOKEN", TOKEN));

        assertThat(open(null))
                .containsOnly(
                        entry("ANTHROPIC_API_KEY", "postern-gateway-holds-the-key"),
                        entry("ANTHROPIC_BASE_URL", "http://127.0.0.1:1"),
                        entry("GEMINI_API_KEY", "for-the-tests"),
                        entry("TEAM", "payments"));
        assertThat(((GatewayMessage.Hello) received()).model().variables())
                .containsOnlyKeys("ANTHROPIC_API_KEY", "ANTHROPIC_CUSTOM_HEADERS");
        assertThat(masker.apply(KEY)).isEqualTo("***");
    }

    @ParameterizedTest
    @ValueSource(strings = {"BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD"})
    void aSwitchThatTheOperatorCouldNotSeeBypassesTheGatewayWithoutItsKey(String cloud) throws Exception {
        container.putAll(Map.of("CLAUDE_CODE_USE_" + cloud, "1", "ANTHROPIC_CUSTOM_HEADERS", "X-Guardrail: 7"));

        assertThat(open(null, "ANTHROPIC_AUTH_TOKEN"))
                .containsOnlyKeys("CLAUDE_CODE_USE_" + cloud, "ANTHROPIC_CUSTOM_HEADERS", "GEMINI_API_KEY", "TEAM");
        assertThat(((GatewayMessage.Hello) received()).model()).isNull();
    }

    @Test
    void aClientCertificateNeedsItsOwnProvidersKeyAndGetsNoOther() throws Exception {
        container.put("CLAUDE_CODE_CLIENT_CERT", "/cert.pem");

        assertThat(open(null)).containsKey("ANTHROPIC_API_KEY").doesNotContainKey("OPENAI_API_KEY");
    }

    @Test
    void aRunThatMayNotBypassTheGatewayFailsBeforeItsAgent() {
        container.put(BEDROCK, "true");

        assertThatThrownBy(() -> open("budget cannot be enforced"))
                .hasMessageStartingWith("budget cannot be enforced with " + BEDROCK);
    }

    @Test
    void aBypassDoesNotGoOnWithoutHeadersThatWentToTheGateway() {
        container.put(BEDROCK, "1");

        assertThatThrownBy(() -> open(null, "ANTHROPIC_CUSTOM_HEADERS"))
                .hasMessageContainingAll("ANTHROPIC_CUSTOM_HEADERS went to the gateway", "set " + BEDROCK);
    }
}
