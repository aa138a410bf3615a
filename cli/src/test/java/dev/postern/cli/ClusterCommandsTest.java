package dev.postern.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.postern.cli.commands.RootCommand;
import dev.postern.cli.output.Terminal;
import dev.postern.common.net.JdkNetworking;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.InputFile;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.protocol.archive.ArchiveAccess;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the commands that need an API server but no pod, on a mock server. */
@EnableKubernetesMockClient(crud = true, https = false)
@SuppressWarnings("NullAway.Init") // The extension sets the server and the client.
class ClusterCommandsTest {
    private static final String KEPT_WORK =
            "delivery: { status: failed, undelivered: { kept: true, secret: work, recipe: fixer, start: a, commit: b } }";

    KubernetesMockServer server;
    KubernetesClient client;
    private MockNamespace namespace;

    @BeforeEach
    void createRecipe(@TempDir Path directory) throws IOException {
        namespace = new MockNamespace(server, client, directory);
        namespace.create(AgentDefinition.class, "fixer", "spec: { prompt: 'Fix {ticket}.' }");
    }

    @Test
    void runUsesTheRecipesOnlyStationAndAsksWhichOneOfSeveral() {
        String station = "spec: { agentDefRef: fixer, template: { spec: { containers: [{ name: agent }] } } }";
        namespace.create(Station.class, "small", station);
        assertThat(plugin("run fixer -p ticket=1 --branch fix/1 --name fix"))
                .isEqualTo(new PluginResult(0, "agent/fix\n"));
        assertThat(spec("fix"))
                .isEqualTo(AgentSpec.of("small", Map.of("ticket", "1")).withBranch("fix/1"));

        namespace.create(Station.class, "large", station);
        assertFails("run fixer -p ticket=1", "the recipe fixer has several Stations", "small", "large");
    }

    @Test
    void runCreatesNoAgentWhileAPlaceholderHasNoParameter() {
        assertFails("run fixer", "Pass -p ticket=VALUE");
        assertThat(plugin("list").output()).isEqualTo("No Agents found in the namespace team.\n");
    }

    @Test
    void aRefusedRunSuggestsDiffAndRedeliverWithTheUsersFlags() {
        createAgent("fix", "", "Failed", "DeliveryFailed", KEPT_WORK);

        assertThat(plugin("logs fix --follow")).isEqualTo(new PluginResult(1, """
                ✗ DeliveryFailed: the message
                The work that was not delivered has been kept.
                  To inspect it: kubectl agent --kubeconfig '%1$s' -n team diff fix
                  To deliver it: kubectl agent --kubeconfig '%1$s' -n team redeliver fix --follow
                """.formatted(namespace.kubeconfig())));
    }

    @Test
    void aFailedRunWithoutKeptWorkSuggestsTheCommandThatRepeatsIt() {
        createAgent("failed", "", "Failed", "AgentFailed", "exitCode: 7");
        createAgent("again", "redeliver: fix", "Failed", "DeliveryFailed", "");
        createAgent("cancelled", "", "Failed", "Cancelled", "");

        assertThat(plugin("logs -f failed").exitCode()).isEqualTo(7);
        assertThat(plugin("logs failed").output()).endsWith("-n team retry failed --follow\n");
        assertThat(plugin("logs again").output()).endsWith("-n team redeliver again --follow\n");
        assertThat(plugin("logs cancelled").output()).isEqualTo("✗ Cancelled: the message\n");
    }

    @Test
    void repeatingARedeliveryKeepsItsDestination() {
        createAgent(
                "again", "redeliver: fix, branch: other, targetRepo: acme/upstream", "Failed", "DeliveryFailed", "");

        assertThat(plugin("logs again").output())
                .endsWith("redeliver again --branch other --target-repo acme/upstream --follow\n");
    }

    @ParameterizedTest
    @CsvSource({"redeliver, redeliver", "continues, retry"})
    void aRunWhoseRepositoryWasReplacedSuggestsTheFlagThatAcceptsIt(String field, String command) {
        namespace.create(Agent.class, "again", """
                spec: { stationRef: fixer, %s: fix }
                status:
                  phase: Failed
                  conditions:
                    - { type: Ready, status: 'False', reason: InitFailed, lastTransitionTime: '2026-01-01T00:00:00Z',
                        message: 'acme/app is not the repository of the earlier run, which had the id 7 on the forge: to use it anyway, set targetRepo, or pass --target-repo acme/app' }
                """.formatted(field));

        assertThat(plugin("logs again").output()).endsWith(command + " again --target-repo acme/app --follow\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--as ann --as-group dev --as-group ops logs fix",
                "logs fix --as ann --as-group dev --as-group ops",
                "--as ann --as-group dev logs fix --as-group ops"
            })
    void requestsAndSuggestionsImpersonateTheUser(String arguments, @TempDir Path directory) throws IOException {
        // The mock API server records only the last value of a header.
        List<Headers> requests = new CopyOnWriteArrayList<>();
        HttpServer apiServer =
                HttpServer.create(new InetSocketAddress(JdkNetworking.loopback(), 0), 0, "/", exchange -> {
                    requests.add(exchange.getRequestHeaders());
                    exchange.sendResponseHeaders(404, -1);
                    exchange.close();
                });
        Path kubeconfig = Files.writeString(
                directory.resolve("config"),
                Files.readString(namespace.kubeconfig())
                        .replace(
                                server.url("/"),
                                "http://127.0.0.1:" + apiServer.getAddress().getPort()));
        apiServer.start();
        try {
            assertThat(PluginResult.of((arguments + " --kubeconfig " + kubeconfig).split(" "))
                            .output())
                    .contains("--as ann --as-group dev --as-group ops list");
        } finally {
            apiServer.stop(0);
        }

        assertThat(requests).isNotEmpty().allSatisfy(headers -> {
            assertThat(headers.get("Impersonate-User")).containsExactly("ann");
            assertThat(headers.get("Impersonate-Group")).containsExactly("dev", "ops");
        });
    }

    @Test
    void aRequestToTheArchiveImpersonatesTheUserToo() throws InterruptedException {
        client.resource(new ServiceAccountBuilder()
                        .withNewMetadata()
                        .withNamespace("team")
                        .withName(ArchiveAccess.READER)
                        .addToAnnotations(Labels.ARCHIVE_SERVICE_ANNOTATION, "postern/archive")
                        .endMetadata()
                        .build())
                .create();
        server.expect()
                .post()
                .withPath("/api/v1/namespaces/team/serviceaccounts/" + ArchiveAccess.READER + "/token")
                .andReturn(
                        201,
                        new TokenRequestBuilder()
                                .withNewStatus()
                                .withToken("sample")
                                .endStatus()
                                .build())
                .always();

        plugin("list --archived --as ann");

        RecordedRequest request = server.getLastRequest();
        assertThat(request.getPath()).contains("/services/archive/proxy/");
        assertThat(request.getHeader("Impersonate-User")).isEqualTo("ann");
    }

    @Test
    void aCommandThatTheConsoleRunsImpersonatesTheSameUser() {
        StringWriter output = new StringWriter();
        Terminal terminal = new Terminal(new PrintWriter(output), new PrintWriter(output), false);
        RootCommand root = new RootCommand(terminal);
        root.commandLine().parseArgs("console", "--as=ann", "--as-group=dev", "--kubeconfig=" + namespace.kubeconfig());

        root.execute(terminal, List.of("cancel", "absent"));

        assertThat(output.toString()).contains("--as ann --as-group dev list");
    }

    @Test
    void aGroupWithoutAUserIsRefused() {
        assertThat(plugin("list --as-group dev")).isEqualTo(new PluginResult(2, "error: --as-group needs --as\n"));
    }

    @Test
    void retryCopiesTheSpecExceptForCancelAndTheFlags() {
        createAgent(
                "fix", "parameters: { ticket: '1', note: old }, taskId: task, cancel: true", "Failed", "Cancelled", "");

        assertThat(plugin("retry agent/fix -p note=new --name second").exitCode())
                .isZero();

        assertThat(spec("second"))
                .isEqualTo(AgentSpec.of("fixer", Map.of("ticket", "1", "note", "new"))
                        .withTaskId("task"));
    }

    @Test
    void continueNamesTheEarlierAgentAndTheMessage() {
        createAgent("fix", "parameters: { ticket: '1' }", "Succeeded", "PullRequestOpened", "");

        assertThat(plugin("continue agent/fix docs --name second")).isEqualTo(new PluginResult(0, "agent/second\n"));
        assertThat(spec("second"))
                .isEqualTo(AgentSpec.of("fixer").withContinues("fix").withMessage("docs"));
        assertFails("continue absent docs", "absent");
    }

    @Test
    void runPutsFilesIntoTheAgentUpToTheLimit(@TempDir Path directory) throws IOException {
        Path image = Files.write(directory.resolve("a=b.png"), new byte[] {0, -1});
        Path large = Files.write(directory.resolve("large"), new byte[640 << 10]);

        assertThat(plugin("run fixer -p ticket=1 --name fix --file %1$s --file ui/c.png=%1$s".formatted(image))
                        .exitCode())
                .isZero();
        assertThat(spec("fix").files())
                .containsExactly(
                        new InputFile("a=b.png", "AP8=", null, null), new InputFile("ui/c.png", "AP8=", null, null));
        assertFails("run fixer -p ticket=1 --file %s --file %s".formatted(image, large), "655,360 bytes", "ConfigMaps");
        assertFails("run fixer -p ticket=1 --file absent", "the file absent does not exist");
        assertFails("run fixer -p ticket=1 --file ../a=" + image, "must be relative");
    }

    @Test
    void redeliveringAFailedRedeliveryUsesTheOriginalWork() {
        createAgent("fix", "", "Failed", "DeliveryFailed", KEPT_WORK);
        createAgent("again", "redeliver: fix", "Failed", "DeliveryFailed", "");

        assertThat(plugin("redeliver again --name third")).isEqualTo(new PluginResult(0, "agent/third\n"));

        assertThat(spec("third").redeliver()).isEqualTo("fix");
    }

    @Test
    void anErrorSaysWhatToDoNext() {
        createAgent("running", "", "Running", "AgentRunning", "");
        createAgent("fix", "", "Failed", "DeliveryFailed", KEPT_WORK);
        createAgent("again", "redeliver: fix", "Failed", "DeliveryFailed", "");

        assertFails("run fixr", "there is no recipe or Station fixr in the namespace team, which has fixer");
        assertFails("logs absent", "there is no Agent absent in the namespace team", "-n team list");
        assertFails("retry running", "has not ended", "-n team cancel running");
        assertFails("retry again", "is a redelivery", "-n team redeliver again", "-n team retry fix");
        assertFails("diff running", "has no kept work: it has not ended yet");
        assertFails("diff fix", "the Secret work, which held the kept work, no longer exists", "-n team retry fix");
        assertFails("list --context absent", "has no context absent", "kubectl config get-contexts");
    }

    @Test
    void cancelContinuesAfterAWrongName() {
        createAgent("running", "", "Running", "AgentRunning", "");
        createAgent("done", "", "Succeeded", "Completed", "");

        assertFails(
                "cancel absent running done",
                "no Agent absent",
                "agent/running cancelled",
                "agent/done has already ended");

        assertThat(spec("running").cancel()).isTrue();
        assertThat(spec("done").cancel()).isNull();
    }

    @Test
    void listShowsTheReasonTheDurationAndTheCost() {
        createAgent(
                "fix",
                "",
                "Failed",
                "AgentFailed",
                "startedAt: '2026-01-01T00:00:00Z', completedAt: '2026-01-01T03:12:40Z', usage: { inputTokens: 1, outputTokens: 2, cachedTokens: 3, costUsd: 1.234 }");

        assertThat(plugin("list -A").output())
                .matches(
                        "NAMESPACE +NAME +STATION +PHASE +AGE +DURATION +TOKENS +COST +PULL REQUEST\nteam +fix +fixer +Failed \\(AgentFailed\\) +\\w+ +3h12m +6 +\\$1.23 +-\n");
    }

    private PluginResult plugin(String arguments) {
        return namespace.plugin(arguments);
    }

    private void assertFails(String arguments, String... expected) {
        PluginResult result = plugin(arguments);
        assertThat(result.output()).contains(expected);
        assertThat(result.exitCode()).isOne();
    }

    private AgentSpec spec(String name) {
        return client.resources(Agent.class)
                .inNamespace("team")
                .withName(name)
                .get()
                .getSpec();
    }

    private void createAgent(String name, String spec, String phase, String reason, String status) {
        namespace.create(Agent.class, name, """
                spec: { stationRef: fixer, %s }
                status: { phase: %s, conditions: [{ type: Ready, status: 'False', reason: %s, message: the message, lastTransitionTime: '2026-01-01T00:00:00Z' }], %s }
                """.formatted(spec, phase, reason, status));
    }

    @Test
    void aCostWithoutAPriceIsMarked() {
        createAgent(
                "fix",
                "",
                "Succeeded",
                "Completed",
                "usage: { inputTokens: 1, outputTokens: 2, cachedTokens: 3, costUsd: 2, unpricedModels: [own] }");

        assertThat(plugin("list").output()).contains("~$2.00");
        assertThat(plugin("logs fix").output()).contains("$2.00 at the provider's highest prices", "none for own");
    }

    @Test
    void theHostsOfARunCanBeCopiedIntoItsRecipe() {
        createAgent(
                "open",
                "",
                "Succeeded",
                "Completed",
                "network: { reached: [{ host: a.com, count: 2 }, { host: 'b.com:80', count: 1 }] }");
        createAgent(
                "closed",
                "",
                "Succeeded",
                "Completed",
                "network: { reached: [{ host: a.com, count: 2 }], refused: [{ host: c.com, count: 1 }] }");

        assertThat(plugin("logs open").output()).contains("network: { allow: [\"a.com\", \"b.com:80\"] }");
        assertThat(plugin("logs closed").output())
                .contains("  network:\n    allow:\n      - \"c.com\"  # refused once\n");
    }
}
