package dev.postern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.common.text.Json;
import dev.postern.crds.Api;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.AgentCampaignSlice;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.kit.Yaml;
import dev.postern.kit.github.GitHubStandIn;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that read a campaign's slices and create its Agents, on a mock server. */
@EnableKubernetesMockClient(crud = true, https = false)
@SuppressWarnings("NullAway.Init") // The extension sets the server and the client.
class CampaignCommandsTest {

    private static final String COMMIT = "abcdef0123456789".repeat(3).substring(0, 40);

    private static final String REPOS = """
    - { id: '1', name: acme/held, agents: 1, step: Succeeded, run: { agent: first }, canary: true, holds: 1, costUsd: 1.5,
        held: { agent: first, commit: %1$s, files: 2, additions: 10, deletions: 1 } }
    - { id: '2', name: acme/held-twice, agents: 2, step: Succeeded, run: { agent: first }, holds: 2, held: { agent: first, commit: %1$s, files: 1 } }
    - { id: '3', name: acme/open, agents: 1, step: Succeeded, run: { agent: c }, pullRequest: { number: 1, url: 'https://forge.example/1', state: Open } }
    - { id: '4', name: acme/merged, agents: 1, step: Succeeded, run: { agent: d }, pullRequest: { number: 2, url: 'https://forge.example/2', state: Merged } }
    - { id: '5', name: acme/red-1, agents: 1, step: Failed, run: { agent: e }, failure: { reason: ChecksFailed, message: 'the check test exited with code 1: one' } }
    - { id: '6', name: acme/red-2, agents: 1, step: Failed, run: { agent: f }, failure: { reason: ChecksFailed, message: 'the check test exited with code 2: two' } }
    - { id: '7', name: acme/lint, agents: 1, step: Failed, run: { agent: g }, failure: { reason: ChecksFailed, message: "the check lint exited with code 1: \\e[2J" } }
    - { id: '8', name: acme/unpushed, agents: 2, step: Failed, run: { agent: h, publishes: true }, holds: 1, held: { agent: first, commit: %1$s, files: 1 },
        failure: { reason: DeliveryFailed, message: the forge is down } }
    - { id: '9', name: acme/waiting, step: NotStarted }
    - { id: '10', name: acme/gone, agents: 1, dropped: true, step: Failed, run: { agent: j }, failure: { reason: AgentFailed, message: x } }
    """.formatted(COMMIT);

    KubernetesMockServer server;
    KubernetesClient client;
    private MockNamespace namespace;

    @BeforeEach
    void createCampaign(@TempDir Path folder) throws IOException {
        namespace = new MockNamespace(server, client, folder);
        namespace.create(
                AgentCampaign.class,
                "node",
                "spec: { stationRef: fixer, repos: { owner: acme }, parameters: { version: '24' }, approval: Manual }");
        namespace.create(Agent.class, "first", "spec: { stationRef: earlier }");
        client.resource(new ResourceSerialization()
                        .convertValue(
                                Yaml.parse(
                                        "metadata: { namespace: team, name: node-0, labels: { %s: node } }\nspec:\n  repos:\n%s"
                                                .formatted(Labels.CAMPAIGN, REPOS.indent(2))),
                                AgentCampaignSlice.class))
                .create();
    }

    private PluginResult campaign(String arguments) {
        PluginResult result = namespace.plugin("campaign " + arguments);
        return new PluginResult(
                result.exitCode(),
                result.output().replace("--kubeconfig '" + namespace.kubeconfig() + "' -n team ", ""));
    }

    private List<Agent> created() {
        return client.resources(Agent.class)
                .inNamespace(MockNamespace.NAME)
                .withLabel(Labels.CAMPAIGN, "node")
                .list()
                .getItems();
    }

    @Test
    void statusShowsTheProgressEachRepositoryAndTheFailuresByCause() {
        assertThat(campaign("status node").output()).isEqualTo("""
    node: no operator has processed its current spec yet
    [████▓▓▓▓▓▓▓▓▓▓▓▓▓xxxxxxxxxxxxxxxxxx·····] 8 of 9 have a result, for $0.00
    1 pending, 2 held, 4 failed, 1 open, 1 merged

    REPOSITORY        STATE     COST    AGENT   DETAILS
    acme/held         held      $1.50   first   abcdef012345, 2 files, +10 -1; canary
    acme/held-twice   held      -       first   abcdef012345, 1 file, +0 -0
    acme/lint         failed    -       g       ChecksFailed
    acme/merged       merged    -       d       https://forge.example/2
    acme/open         open      -       c       https://forge.example/1
    acme/red-1        failed    -       e       ChecksFailed
    acme/red-2        failed    -       f       ChecksFailed
    acme/unpushed     failed    -       h       abcdef012345, 1 file, +0 -0; DeliveryFailed
    acme/waiting      pending   -       -       -

    ChecksFailed (2): acme/red-1, acme/red-2
      In acme/red-1: the check test exited with code 1: one

    ChecksFailed (1): acme/lint
      the check lint exited with code 1: \\u001b[2J

    DeliveryFailed (1): acme/unpushed
      the forge is down

    To read a run's log:      kubectl agent logs g
    To publish an approved change again, without the model: kubectl agent campaign approve node REPOSITORY
    To run the failed again:  kubectl agent campaign retry node

    To read the held changes: kubectl agent campaign diff node
    """);
        assertThat(Json.parseTree(
                                campaign("status acp/node --state open -o json").output())
                        .at("/repos")
                        .findValuesAsText("prUrl"))
                .containsExactly("https://forge.example/1");
    }

    @Test
    void anApprovalNamesItsCommitAndIsCreatedOnce() {
        assertThat(campaign("approve node held").output())
                .startsWith("approved acme/held (abcdef012345, 2 files, +10 -1): agent/node-held-");
        assertThat(campaign("approve node acme/held@ABCDEF0").output()).contains("has just been created");

        Agent approval = assertThat(created()).singleElement().actual();
        assertThat(approval.getSpec())
                .isEqualTo(AgentSpec.of("earlier").withRedeliver("first").withRepo("acme/held"));
        assertThat(approval.getMetadata().getAnnotations()).containsEntry(Labels.APPROVED_COMMIT_ANNOTATION, COMMIT);
    }

    @Test
    void aChangeThatARetryHasReplacedIsApprovedOnlyByItsCommit() {
        PluginResult all = campaign("approve node --all");

        assertThat(all.exitCode()).isOne();
        assertThat(all.output())
                .contains(
                        "approved acme/held ",
                        "approved acme/unpushed ",
                        "not approved: acme/held-twice. After a retry");
        assertThat(campaign("approve node held-twice@abcdef012345").exitCode()).isZero();
        assertThat(created()).hasSize(3);
    }

    @Test
    void retryCoversTheFailedRunsUnlessMoreIsAskedFor() {
        assertThat(campaign("retry node").output())
                .contains("acme/unpushed was not run again, because only its approval has failed");
        assertThat(created())
                .map(agent -> agent.getSpec().repo())
                .containsExactlyInAnyOrder("acme/lint", "acme/red-1", "acme/red-2");
        assertThat(created())
                .allMatch(agent -> agent.awaitsRelease()
                        && agent.getSpec().holdsWork()
                        && agent.getSpec().parameters().containsKey("version"));

        campaign("retry node --all");
        assertThat(created())
                .map(agent -> agent.getSpec().repo())
                .hasSize(7)
                .doesNotContain("acme/merged", "acme/waiting", "acme/gone");
        assertThat(created())
                .filteredOn(
                        agent -> "1".equals(agent.getMetadata().getAnnotations().get(Labels.WAVE_ANNOTATION)))
                .hasSize(4);
    }

    private void createEarlierAgent(int repositoryId) {
        namespace.create(Agent.class, "earlier", """
            metadata: { namespace: team, name: earlier, labels: { %s: node }, annotations: { %s/repository-id: '%d' } }
            spec: { stationRef: fixer }
            status:
              phase: Succeeded
              delivery: { status: failed, undelivered: { kept: true, recipe: fixer, start: a, commit: b, secret: work } }
            """.formatted(Labels.CAMPAIGN, Api.GROUP, repositoryId));
        namespace.create(AgentDefinition.class, "fixer", "spec: { prompt: Fix it. }");
    }

    @ParameterizedTest
    @ValueSource(strings = {"continue earlier more", "retry earlier"})
    void aLaterRunOfACampaignsAgentIsHeldAndAddsToItsPullRequest(String command) {
        createEarlierAgent(3);

        assertThat(namespace.plugin(command + " --name later").output()).isEqualTo("agent/later\n");

        Agent later = client.resources(Agent.class)
                .inNamespace(MockNamespace.NAME)
                .withName("later")
                .get();
        assertThat(later.getSpec().hold()).isTrue();
        assertThat(AgentSource.of(later)).isEqualTo(new AgentSource.Campaign("node", "3", true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            continue earlier more | 4 | in acme/merged was merged, and a campaign opens only one
            redeliver earlier     | 2 | holds another change for acme/held-twice
            """)
    void aLaterRunThatBreaksTheCampaignsRulesNeedsAnotherBranch(String command, int repositoryId, String message) {
        createEarlierAgent(repositoryId);

        assertThat(namespace.plugin(command).output()).startsWith("error: ").contains(message);
        assertThat(namespace
                        .plugin(command + " --branch agent/other --name later")
                        .exitCode())
                .isZero();

        assertThat(created()).map(agent -> agent.getMetadata().getName()).containsExactly("earlier");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    status other                          | 1 | there is no AgentCampaign other in the namespace team, which has node
    approve node                          | 2 | name the repositories to approve, or pass --all
    approve node held held-twice@1234567  | 1 | nothing was approved, because the held change of acme/held-twice is abcdef012345
    approve node held --all               | 2 | --all cannot be combined with the names
        approve node held@abc                 | 2 | at least the first 7 digits
    approve node held open                | 1 | acme/open has no held change. Its state is open
    approve node acme/typo                | 1 | the campaign has no repository acme/typo
    retry node merged                     | 1 | its pull request was merged
    retry node waiting                    | 1 | has a run that is waiting for its turn
    plan                                  | 2 | name one campaign, or the file that has it
    """)
    void aMistakeIsNamedAndCreatesNothing(String arguments, int exitCode, String message) {
        PluginResult result = campaign(arguments);

        assertThat(result.output()).contains(message);
        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(created()).isEmpty();
    }

    @Test
    void planTakesTheRecipeFromTheFileAndCountsOnlyTheRunsThatAreLeft(@TempDir Path folder) throws IOException {
        try (GitHubStandIn github = new GitHubStandIn(folder, "127.0.0.1")) {
            IntStream.range(0, 1000).forEach(number -> github.repositories().add("acme/app-" + number, "node"));
            namespace.create(
                    Secret.class,
                    Api.SECRET,
                    "data: { GH_TOKEN_APP: %s }"
                            .formatted(Base64.getEncoder().encodeToString(GitHubStandIn.TOKEN.getBytes(UTF_8))));
            Path file = Files.writeString(
                    folder.resolve("campaign.yaml"),
                    Files.readString(Path.of("../examples/campaign.yaml"))
                            .replace("ai-agents", MockNamespace.NAME)
                            .replace("name: node-24", "name: node")
                            .replace("https://github.com/acme/shop.git", github.cloneUrl("acme/shop"))
                            .replace("base: HEAD", "base: HEAD\n      apiUrl: " + github.apiUrl()));

            assertThat(campaign("plan " + file).output())
                    .containsPattern("acme/app-0 +skip +it has had its run, and is held")
                    .containsPattern("acme/app-10 +run")
                    .endsWith("""
    Selected: 1000. To run: 991. Cost: at most $1982.00, at a limit of $2.00 for each run.
    GitHub's rate limits spread the runs over more than 2 hours.
    Nothing was started.
    """);
            assertThat(github.requests()).allMatch(request -> request.method().equals("GET"));
            assertThat(created()).isEmpty();

            Files.writeString(file, Files.readString(file).replace("topics: [node]", "topics: [nod]"));
            assertThat(campaign("plan " + file).output()).startsWith("error: repos selects no repository");
        }
    }
}
