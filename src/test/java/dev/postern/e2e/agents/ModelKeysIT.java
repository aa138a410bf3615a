package dev.postern.e2e.agents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Tests model keys that a Station sets. The kubelet resolves those variables, so the operator never sees their values.
 */
class ModelKeysIT {
    private static final String ANTHROPIC_KEY = "made-up-anthropic-key-of-a-station";
    private static final String OPENAI_KEY = "made-up-openai-key-of-a-station";

    @AutoClose
    private Server model;

    private static String secret(Scenario scenario, Map<String, String> data) {
        Cluster.CLIENT
                .resource(new SecretBuilder()
                        .withNewMetadata()
                        .withName(scenario.name)
                        .endMetadata()
                        .withStringData(data)
                        .build())
                .create();
        return scenario.name;
    }

    @Test
    void aStationsKeysReachTheGatewayAndNotTheAgentThatChoseAnotherProvider() {
        // The agent writes its environment in Base64, so that masking cannot hide a leaked key from this test.
        model = new Server(
                Cluster.ADDRESS,
                0,
                new ScriptedModel(List.of(ScriptedModel.ToolCall.bash("env | base64 > env.txt")), "Done."));
        Scenario scenario = Scenario.withAgentCli("gpt-5", model)
                .patchRecipe("delivery: { commitChanges: true }")
                .patchAgent("model: claude-sonnet-4-6");
        String secret = secret(scenario, Map.of("claude", ANTHROPIC_KEY, "OPENAI_API_KEY", OPENAI_KEY));

        AgentRun.assertSucceeded(
                scenario.patchPod("""
                        containers:
                          - name: agent
                            envFrom: [{ secretRef: { name: %1$s } }]
                            env:
                              - { name: ANTHROPIC_API_KEY, valueFrom: { secretKeyRef: { name: %1$s, key: claude } } }
                              - { name: COPY, value: "Bearer $(OPENAI_API_KEY)" }
                              - { name: TEAM, value: payments }
                        """.formatted(secret).transform(Yaml::parse)).runToEnd());

        assertThat(model.requests())
                .isNotEmpty()
                .allMatch(request -> ANTHROPIC_KEY.equals(request.header("x-api-key")));
        assertThat(new String(Base64.getMimeDecoder().decode(scenario.repo.file(scenario.branch(), "env.txt")), UTF_8))
                .contains("TEAM=payments")
                .doesNotContain(ANTHROPIC_KEY, OPENAI_KEY);
    }

    private Scenario onBedrockByEnvFrom() {
        model = new Server(Cluster.ADDRESS, 0, _ -> Server.Response.json(400, Map.of("message", "signed and seen")));
        Scenario scenario = Scenario.withClaudeCode(model);
        String secret = secret(
                scenario,
                Map.of(
                        "CLAUDE_CODE_USE_BEDROCK", "1",
                        "ANTHROPIC_API_KEY", ANTHROPIC_KEY,
                        "ANTHROPIC_BEDROCK_BASE_URL", model.url(),
                        "AWS_ENDPOINT_URL", model.url(),
                        "AWS_ACCESS_KEY_ID", "made-up",
                        "AWS_SECRET_ACCESS_KEY", "made-up-secret",
                        "AWS_REGION", "us-east-1",
                        "AWS_EC2_METADATA_DISABLED", "true"));
        return scenario.allowing(model.url())
                .patchPod("{ containers: [{ name: agent, envFrom: [{ secretRef: { name: " + secret + " } }] }] }");
    }

    @Test
    @Extended
    void selectingBedrockThroughEnvFromInAClosedNetworkFailsWithTheLinesToAdd() {
        AgentRun.assertFailed(
                onBedrockByEnvFrom().patchRecipe("network: null").runToEnd(),
                "network: { allow: [\"" + URI.create(model.url()).getAuthority());
        assertThat(model.requests()).isEmpty();
    }

    @Test
    @Extended
    void selectingBedrockThroughEnvFromBypassesTheGatewayAndCallsBedrock() {
        AgentRun run = onBedrockByEnvFrom().start();
        AgentStatus status = run.awaitEnd();

        AgentRun.assertFailed(status, "signed and seen");
        assertThat(model.requests().getLast().header("Authorization"))
                .startsWith("AWS4-HMAC-SHA256 Credential=made-up/");
        assertThat(model.requests())
                .noneMatch(request -> request.headers().entrySet().toString().contains(ANTHROPIC_KEY));
        assertThat(status.usage()).isNull();
        assertThat(run.pods().getFirst().getStatus().getContainerStatuses())
                .filteredOn(container -> container.getName().equals("gateway"))
                .map(container -> container.getState().getTerminated().getExitCode())
                .containsExactly(0);
    }

    @Test
    void selectingBedrockThroughEnvFromFailsAnUnlistedModelBeforeAnyCall() {
        AgentStatus status = onBedrockByEnvFrom().patchAgent("model: opus").runToEnd();

        AgentRun.assertFailed(status, "allowedModels", "opus", "CLAUDE_CODE_USE_BEDROCK");
        assertThat(model.requests()).isEmpty();
    }
}
