package dev.postern.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.text.Json;
import dev.postern.kit.RejectionCase;
import dev.postern.kit.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the commands that need no cluster. */
class LintTest {
    private static final String EXAMPLE = read("../examples/bug-fixer.yaml");
    private static final String HEAD = "apiVersion: agents.re-cinq.com/v1beta1\nmetadata: { name: x }\n";

    @TempDir
    private Path folder;

    private static String read(String file) {
        try {
            return Files.readString(Path.of(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private PluginResult run(String... arguments) {
        PluginResult result = PluginResult.of(arguments);
        return new PluginResult(result.exitCode(), result.output().replace(folder + "/", ""));
    }

    private String file(String text) throws IOException {
        return Files.writeString(folder.resolve("a.yaml"), text).toString();
    }

    @Test
    void theExamplesPass() {
        assertThat(run("lint", "../examples")).isEqualTo(new PluginResult(0, "Objects checked: 26. Problems: 0.\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            repo: acme/web-shop      | repo: acme/billing | Agent/upgrade-node-: spec.repo: the recipe does not allow acme/billing
            upgrade-*                | other-*            | AgentDefinition/upgrade-node: spec.stationRef: the Station node does not allow the recipe
            stationRef: upgrade-node | stationRef: node   | Agent/upgrade-node-: spec.stationRef: the Station node is shared
            'recipes: ['             | '# ['              | Station/node: spec.agentDefRef: the Station has no recipe
            """)
    void checksARecipeForManyRepositoriesOnASharedStation(String right, String wrong, String expected)
            throws IOException {
        PluginResult result =
                run("lint", file(read("../examples/many-repositories.yaml").replace(right, wrong)));

        assertThat(result.exitCode()).isOne();
        assertThat(result.output()).containsOnlyOnce(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
     acme/legacy-*      | legacy-*                    | AgentCampaign/node-24: spec.repos.exclude[0]: "legacy-*" in exclude must be a glob for owner/name
     'owner: acme,'     | 'names: [acme/a],'          | spec.repos.topics: topics choose among an owner's repositories
     'owner: acme,'     | 'owner: a, names: [b/c],'   | spec.repos.names[0]: the recipe does not allow b/c
     ', allow: ["acme/*"]' | ''                       | spec.repos: the recipe move-to-node works only on its own repository
     '{ version: "24" }' | '{ versoin: "24" }'        | spec.parameters: the recipe's prompt has {version}
     approval: Manual   | approval: manual            | spec.approval
     canary: 1          | canaries: 1                 | spec.canaries: there is no such field
     """)
    void checksACampaign(String right, String wrong, String expected) throws IOException {
        PluginResult result = run("lint", file(read("../examples/campaign.yaml").replace(right, wrong)));

        assertThat(result.exitCode()).isOne();
        assertThat(result.output()).containsOnlyOnce(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            token_secret:    | tokenSecret:         | a.yaml:9: AgentDefinition/bug-fixer: spec.resources.repos[0].tokenSecret: there is no such field; did you mean token_secret?
            '  prompt:'      | '  promt:'           | spec.promt: there is no such field; did you mean prompt?
            draft: true      | draft: 'true'        | spec.delivery.pullRequest.draft: string found, boolean expected
            ticket: ENG-1    | ticket: yes          | spec.parameters.ticket: boolean found, string expected; put the value in quotes
            base: main       | base: a..b           | a.yaml:13: AgentDefinition/bug-fixer: spec.delivery.pullRequest.base: the base "a..b" is not a name
            fix/eng-1        | main                 | Agent/fix-: spec.branch: the branch main equals the base
            github.com       | git.example.com      | spec.delivery.pullRequest.apiUrl: the repo is on git.example.com
            'stationRef: bug-fixer' | 'stationRef: Bug_fixer' | spec.stationRef: must be an object name
            v1beta1          | v1alpha1             | apiVersion: must be the constant value
            kind: AgentDefinition | kind: AgentDef  | kind: must be one of
            draft: true      | base: other          | a.yaml:13: this is not valid YAML: found duplicate key base
            """)
    void namesTheFileTheFieldAndTheCause(String right, String wrong, String expected) throws IOException {
        PluginResult result = run(
                "lint", file(EXAMPLE.substring(EXAMPLE.indexOf("apiVersion")).replace(right, wrong)));

        assertThat(result.exitCode()).isOne();
        assertThat(result.output()).contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Station      | { agentDefRef: y, template: { spec: { hostPID: true, containers: [{ name: agent }] } } } | spec.template.spec.hostPID: the Station may not have hostPID
            Station      | { agentDefRef: y, template: { spec: { containers: [{ name: agent, imge: x }] } } }       | did you mean image?
            Station      | { agentDefRef: y, template: { spec: { containers: [{ name: agent, volumeMounts: [{ name: s, mountPath: /s }] }], volumes: [{ name: s, secret: { secretName: agent-secrets } }] } } } | would give the agent a model's key
            AgentSpawner | { stationRef: y, schedule: '0 0 30 2 *' }                | spec.schedule:
            AgentSpawner | { stationRef: y }                                        | set schedule, issues or both
            AgentSpawner | { stationRef: y, issues: { label: agent-working } }      | the three labels must differ
            """)
    void checksAnObjectWhoseRecipeIsElsewhere(String kind, String spec, String expected) throws IOException {
        assertThat(run("lint", file(HEAD + "kind: " + kind + "\nspec: " + spec)).output())
                .contains(expected, "Problems: 1.");
    }

    @ParameterizedTest
    @MethodSource("dev.postern.kit.RejectionCase#all")
    void rejectsEverythingThatTheOperatorRejects(RejectionCase rejection) throws IOException {
        List<JsonNode> example = Yaml.documents(EXAMPLE);
        JsonNode pod = Yaml.patched(Yaml.parse("containers: [{ name: agent }]"), rejection.pod());
        String station = HEAD.replace("name: x", "name: bug-fixer")
                + "kind: Station\nspec: { agentDefRef: bug-fixer, template: { spec: " + pod + " } }";
        ((ObjectNode) example.getFirst())
                .set("spec", Yaml.patched(example.getFirst().path("spec"), rejection.recipe()));
        ((ObjectNode) example.getLast())
                .set("spec", Yaml.patched(example.getLast().path("spec"), rejection.agent()));

        PluginResult result = run(
                "lint", "-o", "json", file(example.getFirst() + "\n---\n" + example.getLast() + "\n---\n" + station));

        List<JsonNode> problems = Json.parseTree(result.output()).valueStream().toList();
        assertThat(problems)
                .hasSameSizeAs(rejection.problems())
                .allSatisfy(
                        problem -> assertThat(problem.path("field").asText()).startsWith("spec."));
        for (RejectionCase.Expected expected : rejection.problems()) {
            assertThat(problems)
                    .anySatisfy(problem ->
                            assertThat(problem.path("cause").asText()).contains(expected.says()));
        }
    }

    @Test
    void reportsEveryProblemOnceAtItsOwnLine() throws IOException {
        PluginResult result = run("lint", "-o", "json", file("""
                apiVersion: agents.re-cinq.com/v1beta1
                kind: AgentDefinition
                metadata: { name: fixer }
                spec:
                  prompt: Fix it.
                  resources:
                    repos:
                      - name: app
                        url: acme/app
                        token_secret: GH_TOKEN
                        ref: a b
                  delivery:
                    pullRequest: { base: main, titleTemplate: Fix }
                    policy:
                      denyPaths:
                        - keys/
                        - ./secrets
                ---
                apiVersion: agents.re-cinq.com/v1beta1
                kind: Station
                metadata: { name: fixer }
                spec:
                  agentDefRef: fixer
                  template:
                    spec:
                      hostPID: true
                      containers:
                        - name: agent
                        - name: gateway
                ---
                apiVersion: agents.re-cinq.com/v1beta1
                kind: Agent
                metadata: { name: run }
                spec:
                  stationRef: fixer
                  branch: main
                  targetRepo: app
                """));

        assertThat(Json.parseTree(result.output()).valueStream())
                .map(problem ->
                        problem.path("line") + " " + problem.path("field").asText())
                .containsExactly(
                        "11 spec.resources.repos[0].ref",
                        "17 spec.delivery.policy.denyPaths[1]",
                        "26 spec.template.spec.hostPID",
                        "29 spec.template.spec.containers[1].name",
                        "36 spec.branch",
                        "37 spec.targetRepo");
    }

    @Test
    void anAgentWithoutANameIsOneProblem() throws IOException {
        assertThat(run("lint", file(HEAD.replace("name: x", "") + "kind: Agent\nspec: { stationRef: y }"))
                        .output())
                .contains("metadata.name: is required unless generateName is set", "Problems: 1.");
    }

    @Test
    void reportsADuplicateObject() throws IOException {
        assertThat(run("lint", file(EXAMPLE + "---\n" + EXAMPLE)).output())
                .contains("AgentDefinition/bug-fixer: metadata.name: an earlier object", "Problems: 1.");
    }

    @Test
    void encodingAndYamlStyleDoNotChangeTheResult() throws IOException {
        PluginResult clean = run("render", file(EXAMPLE));
        String list = Yaml.quote(Map.of("apiVersion", "v1", "kind", "List", "items", Yaml.documents(EXAMPLE)));
        String anchored = EXAMPLE.replace("base: main,", "<<: &shared { base: main },")
                .replace("  model:", "  description: ~\n  model:");

        assertThat(clean.output()).contains("kind: \"Job\"", "agent-job-fix-sample", "gateway");
        for (String saved : List.of(
                "\uFEFF" + EXAMPLE.replace("\n", "\r\n"),
                "---\n---\n# nothing\n---\n" + EXAMPLE + "---\n",
                "apiVersion: kagent.dev/v1\nkind: Agent\nspec: !Ref x\n---\n- a list\n---\n" + EXAMPLE,
                list,
                anchored)) {
            assertThat(run("render", file(saved))).isEqualTo(clean);
            assertThat(run("lint", file(saved)).output()).isEqualTo("Objects checked: 2. Problems: 0.\n");
        }
        assertThat(run(
                        "render",
                        Files.writeString(folder.resolve("b.yaml"), EXAMPLE, StandardCharsets.UTF_16)
                                .toString()))
                .isEqualTo(clean);
    }

    @Test
    void aParameterFileLosesItsByteOrderMarkAndCarriageReturns() throws IOException {
        String recipe = file(EXAMPLE);
        Path saved = Files.writeString(folder.resolve("body"), "\uFEFF@one\r\ntwo é\r\n");

        assertThat(run("render", recipe, "-p", "ticket=@" + saved))
                .isEqualTo(run("render", recipe, "-p", "ticket=@@one\ntwo é"))
                .isNotEqualTo(run("render", recipe));
        assertThat(run("render", recipe, "-p", "ticket=@nobody").output())
                .startsWith("error: the file nobody does not exist");
    }

    @Test
    void completesCommandsAndFlags() {
        assertThat(run("__complete", "--", "re").output()).isEqualTo("record\nredeliver\nrender\nretry\n:4\n");
        assertThat(run("__complete", "--", "run", "x", "--fo").output()).isEqualTo("--follow\n:4\n");
        assertThat(run("__complete", "--", "lint", "-o", "").output()).isEqualTo("json\nyaml\n:4\n");
        assertThat(run("__complete", "--", "lint", "").output()).isEqualTo(":0\n");
    }

    @Test
    void reportsProblemsOfTheSchemaAndOfTheRulesTogether() throws IOException {
        String wrong = EXAMPLE.replace("draft: true", "draft: 'true'")
                .replace("base: main", "base: a..b")
                .replace("  model:", "  max_turn: 3\n  model:")
                .replace("app.git", "app/tree/main");

        assertThat(Json.parseTree(run("lint", "-o", "json", file(wrong)).output())
                        .findValuesAsText("field"))
                .containsExactlyInAnyOrder(
                        "spec.max_turn",
                        "spec.delivery.pullRequest.draft",
                        "spec.delivery.pullRequest.base",
                        "spec.resources.repos[0].url");
    }

    @ParameterizedTest
    @CsvSource({
        "https://git.example.com, 1",
        "https://git.example.com/api, 1",
        "http://gitea.svc:3000, 1",
        "https://git.example.com/api/v1/, 0",
        "https://api.git.example.com, 0"
    })
    void reportsAnApiUrlThatIsNoForgesApi(String apiUrl, int problems) throws IOException {
        String recipe = EXAMPLE.replace("github.com", "git.example.com")
                .replace("base: main", "base: main, apiUrl: '" + apiUrl + "'");

        assertThat(run("lint", file(recipe)).output())
                .contains("Problems: " + problems, problems == 0 ? "" : "must end in /api/v1");
    }

    @Test
    void reportsAPlaceholderThatASpawnerDoesNotFill() throws IOException {
        String worker = read("../examples/issue-worker.yaml");
        assertThat(run("lint", file(worker.replace("{issue_body}", "{issue_body} `{code}` ${HOME}")))
                        .exitCode())
                .isZero();

        assertThat(run("lint", file(worker.replace("{issue_body}", "{issue_bdy}")))
                        .output())
                .contains("AgentSpawner/", "prompt has {issue_bdy}", "issue_body", "Problems: 1.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://github.com/api/v3", "https://api.github.com/repos/acme/app"})
    void reportsAnApiUrlThatGitHubDoesNotHave(String apiUrl) throws IOException {
        assertThat(run("lint", file(EXAMPLE.replace("base: main", "base: main, apiUrl: '" + apiUrl + "'")))
                        .output())
                .contains("remove apiUrl");
    }

    @Test
    void acceptsAGroupOfHostsSinceOnlyTheClusterKnowsThose() throws IOException {
        assertThat(run("lint", file(EXAMPLE.replace("  model:", "  network: { allow: ['group:own'] }\n  model:")))
                        .exitCode())
                .isZero();
    }
}
