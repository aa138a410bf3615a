package dev.postern.planner;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.plan.AgentPlan;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which model an Agent may choose, and where each key then goes. */
class ModelKeysTest {
    private static final String MAPS_KEY = "resources: { secrets: [{ name: ANTHROPIC_API_KEY, ref: team-key }] }";

    private static RunManifests render(String recipe, String model, String container) throws Exception {
        return Runs.planner()
                .render(Runs.mainJob(
                        "{ network: { allow: ['*'] }, " + recipe + " }",
                        "model: '" + model + "'",
                        "containers: [{ name: agent, " + container + " }]"));
    }

    private static Map<String, List<EnvVar>> variables(RunManifests manifests) {
        return manifests.job().getSpec().getTemplate().getSpec().getContainers().stream()
                .collect(toMap(Container::getName, Container::getEnv));
    }

    private static AgentPlan agentPlan(RunManifests manifests) {
        return Json.parse(manifests.plan().getStringData().get("agent.json"), AgentPlan.class)
                .orElseThrow();
    }

    private static String fromSecret(String name, String secret, String key) {
        return "{ name: %s, valueFrom: { secretKeyRef: { name: %s, key: %s } } }".formatted(name, secret, key);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []                        | gpt-5                  | true
            []                        | opencode/google/x      | true
            []                        | opencode/openrouter/x  | false
            []                        | opencode/Anthropic/x   | false
            []                        | exec                   | false
            [gpt-*]                   | GPT-5                  | true
            [gpt-*]                   | claude-sonnet-4-6      | true
            [gpt-*]                   | claude-opus-4-1        | false
            [gpt-*]                   | gpt-gemini             | false
            [claude-*]                | claude-x/y-opencode    | false
            ["gpt-5.?"]               | gpt-5.1                | true
            ["gpt-5.?"]               | gpt-501                | false
            [opus]                    | opus-x                 | false
            ["opus[1m]"]              | opus[1m]               | true
            [opencode/openrouter/*]   | opencode/openrouter/a/b | true
            ["*"]                     | opencode/openrouter/x  | true
            """)
    void anAgentChoosesOnlyWhatTheRecipeAllows(String globs, String model, boolean allowed) {
        Throwable thrown = catchThrowable(() -> render("allowedModels: " + globs, model, ""));

        if (allowed) {
            assertThat(thrown).isNull();
        } else {
            assertThat(thrown)
                    .hasMessageContaining(model)
                    .isInstanceOfSatisfying(
                            Rejection.class,
                            rejection -> assertThat(rejection.problems())
                                    .map(Problem::reason)
                                    .containsExactly(Reason.MODEL_NOT_ALLOWED));
        }
    }

    @Test
    void aListedModelWithoutAGatewayGetsItsOwnKeyAndNotTheRecipes() throws Exception {
        RunManifests manifests = render("""
                allowedModels: [opencode/openrouter/*],
                resources: { secrets: [{ name: ANTHROPIC_API_KEY, ref: team-key }, { name: OPENROUTER_API_KEY, ref: router }] }""", "opencode/openrouter/x", "");

        assertThat(variables(manifests)).containsEntry("gateway", List.of());
        assertThat(agentPlan(manifests).environment().secrets()).isEqualTo(Map.of("OPENROUTER_API_KEY", "router"));
        assertThat(Runs.KUBERNETES.asJson(manifests)).doesNotContain("team-key");
    }

    @Test
    void aListedModelCannotBypassTheGatewayWithTheGatewaysKey() {
        assertThatThrownBy(() -> render(
                        "model: opencode/anthropic/x, allowedModels: ['*'], " + MAPS_KEY,
                        "claude-x",
                        "env: [{ name: CLAUDE_CODE_CLIENT_CERT, value: /cert.pem }]"))
                .hasMessageContainingAll("CLAUDE_CODE_CLIENT_CERT", "the key of the recipe's own model");
    }

    @Test
    void theSupervisorIsToldWhetherASwitchInTheImageMayBypassTheGateway() throws Exception {
        assertThat(agentPlan(render("", "", "")).gateway().model().bypassProblem())
                .isNull();
        assertThat(agentPlan(render("model: o3, max_turns: 3", "", ""))
                        .gateway()
                        .model()
                        .bypassProblem())
                .contains("max_turns");
        assertThat(agentPlan(render("allowedModels: [opus]", "opus", ""))
                        .gateway()
                        .model()
                        .bypassProblem())
                .isNull();
        assertThat(agentPlan(render("", "opus", "")).gateway().model().bypassProblem())
                .contains("allowedModels", "opus");
        assertThat(agentPlan(render("budget: { maxTokens: 1 }", "", ""))
                        .gateway()
                        .model()
                        .bypassProblem())
                .contains("budget");
    }

    @Test
    void aStationsKeyGoesToTheGatewayOfItsOwnProviderAndOtherwiseNowhere() throws Exception {
        String env = "env: [%s, %s, %s, { name: OTHER, value: x }]"
                .formatted(
                        fromSecret("ANTHROPIC_API_KEY", "team", "claude"),
                        fromSecret("ALIAS", "team", "claude"),
                        fromSecret("OPENAI_API_KEY", "team", "gpt"));

        Map<String, List<EnvVar>> claude = variables(render("", "", env));
        Map<String, List<EnvVar>> codex = variables(render("", "gpt-5", env));

        assertThat(claude.get("gateway")).map(EnvVar::getName).containsExactly("ANTHROPIC_API_KEY");
        assertThat(codex.get("gateway")).map(EnvVar::getName).containsExactly("OPENAI_API_KEY");
        assertThat(claude.get("agent"))
                .isEqualTo(codex.get("agent"))
                .map(EnvVar::getName)
                .containsExactly("HOME", "OTHER");
    }

    @Test
    void variablesThatTheKubeletExpandsStayTogetherForTheSupervisorToRemove() throws Exception {
        RunManifests manifests = render(
                "",
                "",
                "env: [%s, { name: ANTHROPIC_CUSTOM_HEADERS, value: 'X-Key: $(ANTHROPIC_API_KEY)' }]"
                        .formatted(fromSecret("ANTHROPIC_API_KEY", "team", "claude")));

        assertThat(variables(manifests).get("gateway")).isEmpty();
        assertThat(variables(manifests).get("agent"))
                .map(EnvVar::getName)
                .contains("ANTHROPIC_API_KEY", "ANTHROPIC_CUSTOM_HEADERS");
        assertThat(agentPlan(manifests).environment().withheld())
                .contains("ANTHROPIC_API_KEY", "ANTHROPIC_CUSTOM_HEADERS");
    }

    @Test
    void keysFromEnvFromAreWithheldUnderTheirPrefixedNames() throws Exception {
        RunManifests manifests = render(
                "delivery: null, " + MAPS_KEY,
                "gpt-5",
                "envFrom: [{ prefix: X_, secretRef: { name: agent-secrets } }]");

        assertThat(agentPlan(manifests).environment().withheld()).contains("X_team-key", "X_OPENAI_API_KEY");
    }

    @Test
    void theGatewaysKeyIsWithheldEvenUnderAnotherProvidersName() throws Exception {
        RunManifests manifests = render(
                "resources: { secrets: [{ name: ANTHROPIC_API_KEY, ref: proxy }, { name: OPENAI_API_KEY, ref: proxy },"
                        + " { name: GEMINI_API_KEY, ref: for-tests }] }",
                "",
                "");

        assertThat(agentPlan(manifests).environment().secrets()).isEqualTo(Map.of("GEMINI_API_KEY", "for-tests"));
    }

    @ParameterizedTest
    @CsvSource({"CLAUDE_CODE_SKIP_BEDROCK_AUTH, true", "UNRELATED, false"})
    void bedrockTakesAnAnthropicKeyOnlyBehindAProxyThatSigns(String variable, boolean taken) throws Exception {
        RunManifests manifests = render(
                MAPS_KEY,
                "",
                "env: [{ name: CLAUDE_CODE_USE_BEDROCK, value: '1' }, { name: " + variable + ", value: '1' }]");

        assertThat(agentPlan(manifests).environment().secrets().containsKey("ANTHROPIC_API_KEY"))
                .isEqualTo(taken);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            disallowed_tools: [mcp__db]             | false
            allowed_tools: [Read]                   | false
            allowed_tools: [Read, mcp__db]          | true
            allowed_tools: [Read, mcp__db__query]   | true
            allowed_tools: [ReadMcpResourceTool]    | true
            """)
    void anMcpServersSecretReachesTheAgentOnlyIfTheRecipeOffersThatServer(String tools, boolean given)
            throws Exception {
        RunManifests manifests = render(
                "model: gemini-x, " + tools
                        + ", resources: { mcp_servers: [{ name: db, command: db, env: [{ name: KEY, ref: db-key }] }] }",
                "opus",
                "");

        assertThat(variables(manifests).get("agent").toString().contains("db-key"))
                .isEqualTo(given);
    }

    @Test
    void aRecipeWithAGlobThatCouldMatchNothingIsNotReady() throws Exception {
        Recipe recipe = Runs.mainJob("allowedModels: ['gpt-5, o3']", "{}", "{}").recipe();

        assertThat(Runs.planner().readiness(recipe, Planner.PLAIN_STATION).problems())
                .map(Problem::field)
                .containsExactly("allowedModels[0]");
    }
}
