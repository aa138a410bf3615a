package dev.postern.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.Container;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Leaves work in progress under the last release, upgrades by the changelog's commands, and checks how that work ends.
 * It needs the cluster of {@code make upgrade-test}, so its name matches neither {@code *Test} nor {@code *IT}.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.SAME_THREAD)
class UpgradeCheck {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final String KINDS = "agentdefinitions,stations,agents,agentspawners";

    /** Two commits and an uncommitted edit, with a file of each kind that git has. The recipe denies {@code keys/}. */
    private static final String REFUSED_WORK = """
            mkdir keys bin; echo public > keys/deploy.pub; echo 'echo hi' > bin/run; chmod +x bin/run; ln -s bin/run start
            git add -A; git commit -qm 'Add a script and its key'
            printf '\\000\\001\\377' > logo.bin; echo Hallo > Grüße.txt; git mv README.md MANUAL.md
            git add -A; git commit -qm 'Add a logo and rename the manual'
            echo unfinished > notes.txt""";

    private final CompletableFuture<Server.Response> upgraded = new CompletableFuture<>();

    /** Records what the agents announce, and answers a request for {@code /wait} only after the upgrade. */
    @AutoClose
    private final Server signals = new Server(
            Cluster.ADDRESS,
            0,
            request -> request.uri().getPath().startsWith("/wait")
                    ? upgraded.join()
                    : Server.Response.json(404, Map.of()));

    private final ScriptedModel commitScript =
            new ScriptedModel(List.of(ScriptedModel.ToolCall.bash(Scenario.COMMIT)), "Added a.");

    @AutoClose
    private final Server model = new Server(Cluster.ADDRESS, 0, commitScript);

    @AutoClose
    private final Server refusedModel = new Server(
            Cluster.ADDRESS, 0, new ScriptedModel(List.of(ScriptedModel.ToolCall.bash(REFUSED_WORK)), "Half done."));

    @AutoClose
    private final Server waitingModel = new Server(Cluster.ADDRESS, 0, request -> {
        upgraded.join();
        return commitScript.handle(request);
    });

    /** This proxy fails every removal of a label until the upgrade, so a spawner that uses it cannot finish a claim. */
    @AutoClose
    private final Server failingForge = new Server(
            Cluster.ADDRESS,
            0,
            request -> request.method().equals("DELETE") && !upgraded.isDone()
                    ? Server.Response.json(503, Map.of())
                    : GiteaRepo.forward(request));

    private Scenario refused;
    private Scenario busyStation;
    private Scenario failing;
    private AgentRun running;
    private AgentRun queued;
    private AgentRun toCancel;
    private SpawnerFixture spawner;
    private int watchedIssue;
    private int blockedIssue;
    private int runningIssue;
    private int waitingIssue;
    private SpawnerFixture claimingSpawner;
    private int claimedIssue;
    private List<JsonNode> releasedObjects;

    @BeforeAll
    void leaveWorkInProgressAndUpgrade() throws IOException {
        assertThat(operatorImages()).singleElement().asString().contains("-released-");
        Cluster.sh("kubectl create --filename src/test/resources/upgrade/every-field.yaml");
        leaveFinishedRuns();
        leaveIssues();
        leaveRunningAndQueuedAgents();
        leaveAnUnfinishedClaim();
        releasedObjects = objects();
        ReleasedFixtureRecorder.recordIfAsked(KINDS, refused);

        upgrade();

        assertThat(List.of(running, toCancel, new AgentRun(failing.name)))
                .allSatisfy(run -> assertThat(run.status().phase()).isEqualTo(AgentStatus.Phase.RUNNING));
        assertThat(queued.job()).isNull();
        assertThat(claimingSpawner.awaitRun(1).job()).isNull();
        upgraded.complete(Server.Response.json(404, Map.of()));
    }

    private void leaveFinishedRuns() {
        Scenario scheduled =
                Scenario.withoutRepo().withScript("true").patchRecipe("{ delivery: null, resources: null }");
        scheduled.createRecipeAndStation();
        SpawnerFixture schedule = SpawnerFixture.create(
                scheduled, "{ schedule: '* * * * *', concurrencyPolicy: Forbid, parameters: { task: tidy } }");

        Scenario delivered = Scenario.withClaudeCode(model).patchRecipe("output: { format: json }");
        delivered.patchAgent("""
                { taskId: ENG-1, branch: fix/eng-1, continueBranch: true, model: claude-sonnet-4-6, targetRepo: %s, parameters: { ticket: ENG-1 } }
                """.formatted(delivered.repo.fullName()));
        AgentRun.assertSucceeded(delivered.runToEnd());

        refused = Scenario.withClaudeCode(refusedModel)
                .patchRecipe("{ output: { format: text }, delivery: { policy: { denyPaths: [keys/] } } }");
        AgentRun.assertFailed(refused.runToEnd(), "keys/deploy.pub");
        AgentRun.assertFailed(refused.redeliver().awaitEnd(), "keys/deploy.pub");
        AgentRun.assertFailed(
                Scenario.withoutRepo()
                        .patchAgent("{ cancel: true, continueBranch: false }")
                        .createAgent()
                        .awaitEnd(),
                "cancelled");

        await().atMost(TIMEOUT).until(() -> !schedule.agents().isEmpty());
        schedule.suspend(true);
        schedule.agents()
                .forEach(agent -> AgentRun.assertSucceeded(
                        new AgentRun(agent.getMetadata().getName()).awaitEnd()));
    }

    /** Each issue's body is one word, which its runs announce and which decides what they do. */
    private void leaveIssues() {
        spawner = SpawnerFixture.forIssues(
                Scenario.withScriptAgent("""
                word=$(echo "$1" | sed -n '1s/.*: //p')
                git ls-remote %s/started/$word || true
                case $word in blocked) exit 1 ;; running) %s ;; esac
                echo "$1" >> log.txt; git add -A; git commit -qm Work
                """.formatted(signals.url(), waitForUpgrade("issue"))),
                "followUp: { checks: true, reviews: true }");

        watchedIssue = spawner.openReadyIssue("watched");
        AgentRun.assertSucceeded(spawner.awaitRun(1).awaitEnd());
        // A review stays on the pull request, so only the spawner's status keeps it from starting another run.
        requestChanges("the review before the upgrade");
        AgentRun.assertSucceeded(spawner.awaitRun(2).awaitEnd());
        spawner.awaitLabels(watchedIssue);

        blockedIssue = spawner.openReadyIssue("blocked");
        spawner.awaitLabels(blockedIssue, "agent-blocked");

        runningIssue = spawner.openReadyIssue("running");
        awaitSignal("/wait/issue");
        waitingIssue = spawner.openReadyIssue("waiting");
    }

    private void leaveRunningAndQueuedAgents() {
        busyStation = Scenario.withClaudeCode(waitingModel).patchStation("maxConcurrentRuns: 1");
        running = busyStation.start();
        await().atMost(TIMEOUT).until(() -> !waitingModel.requests().isEmpty());
        queued = busyStation.createAgent("queued");
        queued.awaitReason("Queued");

        failing = Scenario.withScriptAgent(Scenario.COMMIT + "; " + waitForUpgrade("failing") + "; exit 3");
        failing.start();
        toCancel = Scenario.withScriptAgent("git ls-remote " + signals.url() + "/sleeping || true; sleep 1200")
                .start();
        awaitSignal("/wait/failing");
        awaitSignal("/sleeping");
    }

    private void leaveAnUnfinishedClaim() {
        claimingSpawner = SpawnerFixture.forIssues(
                Scenario.withScriptAgent(Scenario.COMMIT).withForgeApi(failingForge.url() + "/api/v1"), "{}");
        claimedIssue = claimingSpawner.openReadyIssue("text");
        claimingSpawner.awaitRun(1);
        claimingSpawner.awaitReason("ForgeUnavailable");
    }

    /** The cluster pulls from no registry, so loading the images stands in for {@code make push}. */
    private static void upgrade() throws IOException {
        Cluster.sh("for name in operator agent; do \"$CLUSTER\" load .build/postern-$name.tar; done");
        Matcher commands = Pattern.compile("(?ms)^### Upgrading$(?:(?!^## ).)*?^```sh\n(.*?)^```$")
                .matcher(Files.readString(Path.of("CHANGELOG.md")).split("(?m)^## ")[1]);
        assertThat(commands.find())
                .as("The newest section of CHANGELOG.md has a block of commands under 'Upgrading'.")
                .isTrue();

        Cluster.sh("CHART=charts/postern\n" + commands.group(1));

        await().atMost(TIMEOUT)
                .until(
                        UpgradeCheck::operatorImages,
                        List.of(Cluster.AGENT_IMAGE.replace("-agent:", "-operator:"))::equals);
        Cluster.leader();
    }

    @Test
    void everyReleasedObjectIsUnchangedAndStillAccepted() {
        Map<String, JsonNode> today =
                objects().stream().collect(Collectors.toMap(UpgradeCheck::reference, object -> object));

        assertThat(releasedObjects).allSatisfy(released -> {
            JsonNode now = today.get(reference(released));
            assertThat(now).as(reference(released)).isNotNull();
            // Other tests of this class cancel one Agent and change one recipe.
            if (!List.of("Agent/" + toCancel.name(), "AgentDefinition/" + refused.name)
                    .contains(reference(released))) {
                assertThat(now.path("spec")).isEqualTo(released.path("spec"));
            }
            if (released.path("status").has("completedAt")) {
                assertThat(now.path("status")).isEqualTo(released.path("status"));
            }
            // An update would skip the validation of unchanged fields, so this tries to create a copy.
            JsonNode copy =
                    Yaml.patched(released, Yaml.parse("metadata: { name: copy, resourceVersion: null, uid: null }"));
            Cluster.sh("kubectl create --dry-run=server --validate=strict --filename - <<'END'\n" + copy + "\nEND");
        });
    }

    @Test
    void theRunningAgentDeliversFromItsReleasedPodAndTheQueuedOneFollowsInANewPod() {
        AgentStatus first = running.awaitEnd(TIMEOUT);
        AgentStatus second = queued.awaitEnd(TIMEOUT);

        AgentRun.assertSucceeded(first);
        AgentRun.assertSucceeded(second);
        assertThat(images(running)).singleElement().asString().contains("-released-");
        assertThat(images(queued)).containsExactly(Cluster.AGENT_IMAGE);
        assertThat(first.usage().outputTokens()).isPositive();
        assertThat(busyStation.repo.pulls())
                .map(pull -> pull.path("html_url").asText())
                .containsExactlyInAnyOrder(first.prUrl(), second.prUrl());
    }

    @Test
    void workThatTheReleaseKeptIsShownAndRedeliveredByThePlugin() {
        String keptCommit =
                new AgentRun(refused.name).status().delivery().undelivered().commit();
        assertThat(Cluster.sh("kubectl agent diff " + refused.name))
                .containsSubsequence("Add a script and its key", "+public", "Add a logo", "+Hallo", "+unfinished");
        Cluster.sh("kubectl patch agentdefinition " + refused.name
                + " --type merge --patch '{\"spec\":{\"delivery\":{\"policy\":null}}}'");

        String printed = Cluster.sh("timeout 5m kubectl agent redeliver --follow " + refused.name);

        JsonNode pull = assertThat(refused.repo.pulls()).singleElement().actual();
        assertThat(printed).contains(pull.path("html_url").asText());
        assertThat(pull.at("/head/sha").asText()).isEqualTo(keptCommit);
        assertThat(pull.path("body").asText()).contains("Half done.");
    }

    @Test
    void workOfAReleasedPodThatFailsAfterTheUpgradeIsKeptAndRedelivered() {
        AgentStatus status = new AgentRun(failing.name).awaitEnd(TIMEOUT);
        assertThat(status.phase()).isEqualTo(AgentStatus.Phase.FAILED);
        assertThat(status.exitCode()).isEqualTo(3);

        Cluster.sh("timeout 5m kubectl agent redeliver --follow " + failing.name);

        assertThat(failing.repo.pulls()).hasSize(1);
        assertThat(failing.repo.file(failing.branch(), "a.txt")).isEqualTo("one");
    }

    @Test
    void aReleasedPodCanBeCancelled() {
        Cluster.sh("kubectl agent cancel " + toCancel.name());

        AgentStatus status = toCancel.awaitEnd(TIMEOUT);

        assertThat(status.phase()).isEqualTo(AgentStatus.Phase.FAILED);
        assertThat(status.conditions().getFirst().getReason()).isEqualTo("Cancelled");
    }

    @Test
    void theWatchedPullRequestGetsItsFollowUpAndNoIssueRunsTwice() {
        GiteaRepo repo = spawner.scenario().repo;
        spawner.awaitLabels(runningIssue);
        spawner.awaitLabels(waitingIssue);

        failCheck(watchedIssue, "the check after the upgrade");
        AgentRun.assertSucceeded(spawner.awaitRun(6).awaitEnd(TIMEOUT));
        spawner.awaitLabels(watchedIssue);
        // The oldest issue goes first, so any repeated run would start before this one.
        int lastIssue = spawner.openReadyIssue("last");
        spawner.awaitLabels(lastIssue);

        assertThat(signalPaths().filter(path -> path.startsWith("/started/")).map(path -> path.split("/", -1)[2]))
                .containsExactly("watched", "watched", "blocked", "running", "waiting", "watched", "last");
        assertThat(spawner.agents()).hasSize(7);
        assertThat(repo.file(branchOf(watchedIssue), "log.txt"))
                .containsOnlyOnce("the review before the upgrade")
                .containsOnlyOnce("the check after the upgrade");
        assertThat(repo.pulls())
                .map(pull -> pull.at("/head/ref").asText())
                .containsExactlyInAnyOrder(
                        branchOf(watchedIssue), branchOf(runningIssue), branchOf(waitingIssue), branchOf(lastIssue));
        assertThat(spawner.labels(blockedIssue)).containsExactly("agent-blocked");
        assertThat(spawner.comments(blockedIssue)).hasSize(1);
    }

    @Test
    void anIssueThatTheReleaseWasStillClaimingRunsOnce() {
        claimingSpawner.awaitLabels(claimedIssue);

        AgentRun.assertSucceeded(claimingSpawner.awaitRun(1).status());
        assertThat(claimingSpawner.scenario().repo.pulls()).hasSize(1);
    }

    private void requestChanges(String text) {
        GiteaRepo repo = spawner.scenario().repo;
        repo.repoApi(
                "POST",
                "/pulls/" + repo.pulls().getFirst().path("number") + "/reviews?sudo=" + repo.addUser("writer", "write"),
                Map.of("event", "REQUEST_CHANGES", "body", text));
    }

    private void failCheck(int issue, String description) {
        GiteaRepo repo = spawner.scenario().repo;
        repo.repoApi(
                "POST",
                "/statuses/" + repo.inFreshClone("git rev-parse origin/" + branchOf(issue)),
                Map.of("state", "failure", "context", "lint", "description", description));
    }

    private static String branchOf(int issue) {
        return "agents/issue-" + issue;
    }

    /** The agent image has no curl, so git makes the request. */
    private String waitForUpgrade(String name) {
        return "git ls-remote " + signals.url() + "/wait/" + name + " || true";
    }

    private Stream<String> signalPaths() {
        return signals.requests().stream().map(request -> request.uri().getPath());
    }

    private void awaitSignal(String prefix) {
        await().atMost(TIMEOUT).until(() -> signalPaths().anyMatch(path -> path.startsWith(prefix)));
    }

    private static List<JsonNode> objects() {
        return Yaml.parse(Cluster.sh("kubectl get " + KINDS + " --output yaml"))
                .path("items")
                .valueStream()
                .toList();
    }

    private static String reference(JsonNode object) {
        return object.path("kind").asText() + "/" + object.at("/metadata/name").asText();
    }

    private static List<String> operatorImages() {
        return Cluster.CLIENT.pods().withLabel("app.kubernetes.io/name", "postern").list().getItems().stream()
                .map(pod -> pod.getSpec().getContainers().getFirst().getImage())
                .distinct()
                .toList();
    }

    private static List<String> images(AgentRun run) {
        return assertThat(run.pods()).singleElement().actual().getSpec().getContainers().stream()
                .map(Container::getImage)
                .distinct()
                .toList();
    }
}
