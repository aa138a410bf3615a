package dev.postern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.kit.github.GitHubApps;
import dev.postern.kit.github.GitHubStandIn;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs doctor against a mock API server, the stand-in for GitHub and a model's server. */
@EnableKubernetesMockClient(crud = true, https = false)
@SuppressWarnings("NullAway.Init") // The extension sets the server and the client.
class DoctorTest {
    private static final String MODEL_KEY = "made-up-model-key";
    private static final String APP = "github_app: { id: " + GitHubApps.ID + ", key_secret: app.pem }";
    private static final String READY =
            "status: { conditions: [{ type: Ready, status: '%s', reason: %s, message: the cause, observedGeneration: 1, lastTransitionTime: '2026-01-01T00:00:00Z' }] }";

    KubernetesMockServer server;
    KubernetesClient client;
    private MockNamespace namespace;

    @AutoClose
    private GitHubStandIn github;

    @AutoClose
    private final Server model = new Server(request -> Server.Response.json(
            request.header("x-api-key").equals(MODEL_KEY)
                            || request.uri().getPath().startsWith("/open/")
                    ? 200
                    : 401,
            Map.of("data", List.of(Map.of("id", "claude-haiku-4-5-20251001")))));

    @BeforeEach
    void install(@TempDir Path folder) throws IOException {
        namespace = new MockNamespace(server, client, folder);
        namespace.serveCrds();
        github = new GitHubStandIn(folder, "127.0.0.1");
        github.createRepository("acme/app");
        storeKeys();
    }

    private void storeKeys() {
        Map<String, String> data = new HashMap<>(Map.of(
                "ANTHROPIC_API_KEY",
                MODEL_KEY,
                "TOKEN",
                GitHubStandIn.TOKEN,
                "FINE",
                GitHubStandIn.FINE_GRAINED_TOKEN,
                "WRONG",
                "a-wrong-token",
                "app.pem",
                GitHubApps.privateKey()));
        data.replaceAll((_, value) -> Base64.getEncoder().encodeToString(value.getBytes(UTF_8)));

        namespace.create(Secret.class, "agent-secrets", "data: " + Json.write(data));
    }

    private void createRecipe(String credential, String patch) {
        namespace.create(
                AgentDefinition.class,
                "fixer",
                "spec: "
                        + Yaml.patched(
                                Yaml.parse("""
prompt: Fix it.
resources:
  repos: [{ name: app, url: '%s', %s }]
  env: [{ name: ANTHROPIC_BASE_URL, value: '%s' }]
delivery: { pullRequest: { base: main, titleTemplate: Fix it, apiUrl: '%s' } }
""".formatted(
                                                github.cloneUrl("acme/app"), credential, model.url(), github.apiUrl())),
                                Yaml.parse(patch)));
    }

    private void createSpawner() {
        namespace.create(
                AgentSpawner.class,
                "worker",
                "spec: { stationRef: fixer, issues: { followUp: { checks: true, reviews: true } } }");
    }

    private String doctor() {
        return namespace.plugin("doctor").output();
    }

    @Test
    void eachTickComesFromATrialThatChangesNothing() {
        createRecipe("token_secret: TOKEN", "delivery: { pullRequest: { labels: [bot] } }");

        assertThat(doctor())
                .contains(
                        "✓ fixer has a model key that its provider accepts",
                        "✓ fixer can push",
                        "✓ fixer can open pull requests",
                        "✓ no branch rule refuses",
                        "✓ fixer can add its labels")
                .doesNotContain("✗ fixer");
        assertThat(model.requests())
                .isNotEmpty()
                .allMatch(request -> request.method().equals("GET"));
        assertThat(github.pulls().all()).isEmpty();
    }

    @Test
    void theFlagRepoChecksAnotherRepositoryAndItsDefaultBranch() {
        Command.sh(github.createRepository("acme/shop"), "git branch -m main trunk");
        createRecipe("token_secret: TOKEN, allow: [acme/s*]", "delivery: { pullRequest: { base: HEAD } }");

        assertThat(namespace.plugin("doctor --repo acme/shop").output())
                .contains("✓ fixer can push, and its base branch trunk exists", "pull requests on acme/shop")
                .doesNotContain("✗ fixer");
        assertThat(namespace.plugin("doctor --repo acme/other").output())
                .contains("✗ fixer is valid", "does not allow acme/other");
    }

    @Test
    void aWrongModelKeyFailsAndIsNotShown() {
        createRecipe("token_secret: TOKEN", "resources: { secrets: [{ name: ANTHROPIC_API_KEY, ref: WRONG }] }");

        assertThat(doctor())
                .contains("✗ fixer has a model key", "rejected the key in WRONG")
                .doesNotContain("a-wrong-token");
    }

    @ParameterizedTest
    @CsvSource({"claude-haiku-4-5, ✓", "claude-haiku-3, !"})
    void aModelThatTheProviderOrTheChartDoesNotListGetsAWarning(String id, String mark) {
        createRecipe("token_secret: TOKEN", "model: " + id);

        String output = doctor();

        assertThat(output).contains(mark + " fixer has a model key");
        assertThat(output.contains("! the chart has a price")).isEqualTo(mark.equals("!"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
budget: { maxCostUsd: 20 }                                         | false
budget: { maxCostUsd: 21 }                                         | true
resources: { secrets: [{ name: MY_KEY, ref: ANTHROPIC_API_KEY }] } | true
""")
    void aRecipeFailsIfABudgetWouldRejectItsRuns(String patch, boolean fails) {
        createRecipe("token_secret: TOKEN", patch);
        namespace.create(AgentBudget.class, "team", "spec: { maxCostUsd: 20, period: Month }");

        assertThat(doctor().contains("✗ fixer can run under its AgentBudgets")).isEqualTo(fails);
    }

    @Test
    void aServerThatTakesAnyKeyProvesNothing() {
        createRecipe(
                "token_secret: TOKEN",
                "resources: { env: [{ name: ANTHROPIC_BASE_URL, value: '%s/open' }] }".formatted(model.url()));

        assertThat(doctor()).contains("? fixer has a model key", "lists its models for any key");
    }

    @Test
    void aKeyThatARepositoryNamesMustExist() {
        createRecipe("token_secret: ABSENT", "{}");

        assertThat(doctor())
                .contains("✗ fixer has the keys", "no key ABSENT", "? fixer has a model key", "not tried")
                .doesNotContain("✓ fixer can");
    }

    @Test
    void aWrongTokenFailsEachTrial() {
        createRecipe("token_secret: WRONG", "{}");

        assertThat(doctor())
                .contains("✗ fixer can clone", "✗ fixer can push", "✗ fixer can open pull requests")
                .doesNotContain("a-wrong-token");
    }

    @Test
    void anAppIsCheckedForThePermissionsOfEachFeature() {
        createRecipe(
                APP,
                "delivery: { pullRequest: { labels: [bot], reviewers: [acme/team] }, policy: { allowPaths: [.github/workflows/] } }");
        createSpawner();

        assertThat(doctor())
                .contains(
                        "✓ fixer can push",
                        "! fixer can add its labels",
                        "! fixer can request a review from a team",
                        "✗ fixer can push a change to a workflow",
                        "✗ the spawner worker can read and label",
                        "✗ the spawner worker can read the results of checks");

        github.apps()
                .setInstallationPermissions(Map.of(
                        "contents",
                        "write",
                        "pull_requests",
                        "write",
                        "issues",
                        "write",
                        "workflows",
                        "write",
                        "members",
                        "read",
                        "checks",
                        "read",
                        "statuses",
                        "read",
                        "actions",
                        "read"));
        assertThat(doctor()).doesNotContain("! fixer", "! the spawner", "✗ fixer", "✗ the spawner");
        assertThat(github.apps().grants()).allMatch(GitHubApps.Grant::revoked);
    }

    @Test
    void aFineGrainedTokenReadsChecksAndItsOwnerCannotRequestChanges() {
        createRecipe("token_secret: FINE", "delivery: { pullRequest: { reviewers: [acme/team] } }");
        createSpawner();

        assertThat(doctor())
                .contains(
                        "✓ the spawner worker can read the results of checks",
                        "? fixer can request a review from a team",
                        "opened by " + GitHubStandIn.USER);
    }

    @ParameterizedTest
    @CsvSource({
        "agent/, creation, ✗ no branch rule refuses",
        "agent/, required_signatures, ✗ no branch rule refuses",
        "agent/, update, follow-ups will fail",
        "main, required_signatures, ! the pull requests of fixer can be merged into main"
    })
    void aBranchRuleThatWouldStopARunIsNamed(String branches, String rule, String expected) {
        github.repositories().addRuleset("acme/app", branches, rule, "never");
        createRecipe("token_secret: TOKEN", "{}");

        assertThat(doctor()).contains(expected, rule);
    }

    @Test
    void everyObjectThatIsNotReadyIsNamedWithItsCause() {
        createRecipe("token_secret: TOKEN", "{}");
        namespace.create(
                AgentSpawner.class,
                "nightly",
                "spec: { stationRef: fixer, schedule: { cron: '0 3 * * *' } }\n"
                        + READY.formatted("False", "InvalidSchedule"));
        namespace.create(
                Agent.class, "stuck", "spec: { stationRef: fixer }\n" + READY.formatted("False", "QuotaExhausted"));

        assertThat(doctor())
                .contains(
                        "? the AgentDefinition fixer is Ready",
                        "✗ the AgentSpawner nightly is Ready\n    InvalidSchedule: the cause",
                        "! no Agent is stuck\n    stuck: the cause");
    }

    @Test
    void itStopsWithoutTheCrds() {
        server.clearExpectations();
        server.expect()
                .get()
                .withPath(MockNamespace.API_PATH)
                .andReturn(404, "")
                .always();

        assertThat(doctor())
                .startsWith("✗ Postern's CRDs are installed\n    the cluster has no CRD for AgentDefinition");
        assertThat(Json.parseTree(namespace.plugin("doctor -o json").output()))
                .singleElement()
                .satisfies(result -> {
                    assertThat(result.fieldNames()).toIterable().containsExactly("check", "status", "detail");
                    assertThat(result.path("status").asText()).isEqualTo("failed");
                });
    }

    @Test
    void aMalformedParameterIsAFailedCheck() {
        createRecipe("token_secret: TOKEN", "{}");

        PluginResult result = namespace.plugin("doctor -o json -p ticket");

        assertThat(result.exitCode()).isOne();
        assertThat(Json.parseTree(result.output())).anySatisfy(check -> {
            assertThat(check.path("status").asText()).isEqualTo("failed");
            assertThat(check.path("detail").asText()).contains("NAME=VALUE");
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    *                        | ✓ |
    10.1.2.3:8443            | ✓ |
    git.forge.svc:3000       | ✓ |
    10.1.2.3:443             | ✗ | { cidr: 10.1.2.3/32, port: 443 }
    203.0.113.1:80           | ✗ | { cidr: 203.0.113.1/32, port: 80 }
    npm.other.svc.cluster.local | ✗ | { namespace: other }
    """)
    void aHostThatTheNetworkPolicyBlocksIsNamedWithTheEntryToAdd(String host, String mark, String entry) {
        namespace.create(NetworkPolicy.class, "postern-runs", """
    spec:
      egress:
        - { ports: [{ port: 443 }], to: [{ ipBlock: { cidr: 0.0.0.0/0, except: [10.0.0.0/8] } }] }
        - { ports: [{ port: 8443 }], to: [{ ipBlock: { cidr: 10.1.2.0/24 } }] }
        - { to: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: forge } } }] }
    """);
        createRecipe("token_secret: TOKEN", "network: { allow: ['" + host + "'] }");

        assertThat(doctor())
                .contains(mark + " the NetworkPolicy lets fixer reach its hosts", entry == null ? "" : "Add " + entry);
    }

    @Test
    void aSigningKeyThatIsNoKeyAndMissingSkillsAreFound() {
        createRecipe("token_secret: TOKEN", "{ skills: [{ configMap: team }], delivery: { signingKey: WRONG } }");

        assertThat(doctor())
                .contains(
                        "the signing key WRONG of agent-secrets is not an OpenSSH private key",
                        "✗ fixer has its skills in the ConfigMap team");
    }
}
