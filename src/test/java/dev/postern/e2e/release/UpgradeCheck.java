package dev.postern.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.Container;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
    static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final String KINDS = "agentdefinitions,stations,agents,agentspawners";

    @AutoClose
    private final UpgradeSignals signals = new UpgradeSignals();

    @AutoClose
    private final ReleasedRuns runs = new ReleasedRuns(signals);

    @AutoClose
    private final ReleasedIssues issues = new ReleasedIssues(signals);

    private List<JsonNode> releasedObjects;

    @BeforeAll
    void leaveWorkInProgressAndUpgrade() throws IOException {
        assertThat(operatorImages()).singleElement().asString().contains("-released-");
        Cluster.sh("kubectl create --filename src/test/resources/upgrade/every-field.yaml");
        runs.leaveFinishedRuns();
        issues.leaveIssues();
        runs.leaveRunningAndQueuedAgents();
        issues.leaveAnUnfinishedClaim();
        releasedObjects = objects();
        ReleasedFixtureRecorder.recordIfAsked(KINDS, runs.refused);

        upgrade();
        // The changelog's step for a private host that agents reach.
        Cluster.sh(
                "helm upgrade postern charts/postern --reset-then-reuse-values --wait --set-json 'run.network.allow=[\"*\", \"%s\"]'"
                        .formatted(signals.host()));

        assertThat(List.of(runs.running, runs.toCancel, new AgentRun(runs.failing.name)))
                .allSatisfy(run -> assertThat(run.status().phase()).isEqualTo(AgentStatus.Phase.RUNNING));
        assertThat(runs.queued.job()).isNull();
        assertThat(issues.claimingSpawner.awaitRun(1).job()).isNull();
        signals.markUpgraded();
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
            if (!List.of("Agent/" + runs.toCancel.name(), "AgentDefinition/" + runs.refused.name)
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
        AgentStatus first = runs.running.awaitEnd(TIMEOUT);
        AgentStatus second = runs.queued.awaitEnd(TIMEOUT);

        AgentRun.assertSucceeded(first);
        AgentRun.assertSucceeded(second);
        assertThat(images(runs.running)).singleElement().asString().contains("-released-");
        assertThat(images(runs.queued)).containsExactly(Cluster.AGENT_IMAGE);
        assertThat(first.usage().outputTokens()).isPositive();
        assertThat(runs.busyStation.repo.pulls())
                .map(pull -> pull.path("html_url").asText())
                .containsExactlyInAnyOrder(first.prUrl(), second.prUrl());
    }

    @Test
    void workThatTheReleaseKeptIsShownAndRedeliveredByThePlugin() {
        String keptCommit = new AgentRun(runs.refused.name)
                .status()
                .delivery()
                .undelivered()
                .commit();
        assertThat(Cluster.sh("kubectl agent diff " + runs.refused.name))
                .containsSubsequence("Add a script and its key", "+public", "Add a logo", "+Hallo", "+unfinished");
        Cluster.sh("kubectl patch agentdefinition " + runs.refused.name
                + " --type merge --patch '{\"spec\":{\"delivery\":{\"policy\":null}}}'");

        String printed = Cluster.sh("timeout 5m kubectl agent redeliver --follow " + runs.refused.name);

        JsonNode pull = assertThat(runs.refused.repo.pulls()).singleElement().actual();
        assertThat(printed).contains(pull.path("html_url").asText());
        assertThat(pull.at("/head/sha").asText()).isEqualTo(keptCommit);
        assertThat(pull.path("body").asText()).contains("Half done.");
        assertThat(new AgentRun(runs.refused.name)
                        .awaitRecord()
                        .work()
                        .description()
                        .commit())
                .isEqualTo(keptCommit);
    }

    @Test
    void workOfAReleasedPodThatFailsAfterTheUpgradeIsKeptAndRedelivered() {
        AgentStatus status = new AgentRun(runs.failing.name).awaitEnd(TIMEOUT);
        assertThat(status.phase()).isEqualTo(AgentStatus.Phase.FAILED);
        assertThat(status.exitCode()).isEqualTo(3);

        Cluster.sh("timeout 5m kubectl agent redeliver --follow " + runs.failing.name);

        assertThat(runs.failing.repo.pulls()).hasSize(1);
        assertThat(runs.failing.repo.file(runs.failing.branch(), "a.txt")).isEqualTo("one");
    }

    @Test
    void aReleasedPodCanBeCancelled() {
        Cluster.sh("kubectl agent cancel " + runs.toCancel.name());

        AgentStatus status = runs.toCancel.awaitEnd(TIMEOUT);

        assertThat(status.phase()).isEqualTo(AgentStatus.Phase.FAILED);
        assertThat(status.conditions().getFirst().getReason()).isEqualTo("Cancelled");
    }

    @Test
    void theWatchedPullRequestGetsItsFollowUpAndNoIssueRunsTwice() {
        GiteaRepo repo = issues.spawner.scenario().repo;
        issues.spawner.awaitLabels(issues.runningIssue);
        issues.spawner.awaitLabels(issues.waitingIssue);

        issues.failCheck(issues.watchedIssue, "the check after the upgrade");
        AgentRun.assertSucceeded(issues.spawner.awaitRun(6).awaitEnd(TIMEOUT));
        issues.spawner.awaitLabels(issues.watchedIssue);
        // The oldest issue goes first, so any repeated run would start before this one.
        int lastIssue = issues.spawner.openReadyIssue("last");
        issues.spawner.awaitLabels(lastIssue);

        assertThat(signals.paths().filter(path -> path.startsWith("/started/")).map(path -> path.split("/", -1)[2]))
                .containsExactly("watched", "watched", "blocked", "running", "waiting", "watched", "last");
        assertThat(issues.spawner.agents()).hasSize(7);
        assertThat(repo.file(ReleasedIssues.branchOf(issues.watchedIssue), "log.txt"))
                .containsOnlyOnce("the review before the upgrade")
                .containsOnlyOnce("the check after the upgrade");
        assertThat(repo.pulls())
                .map(pull -> pull.at("/head/ref").asText())
                .containsExactlyInAnyOrder(
                        ReleasedIssues.branchOf(issues.watchedIssue),
                        ReleasedIssues.branchOf(issues.runningIssue),
                        ReleasedIssues.branchOf(issues.waitingIssue),
                        ReleasedIssues.branchOf(lastIssue));
        assertThat(issues.spawner.labels(issues.blockedIssue)).containsExactly("agent-blocked");
        assertThat(issues.spawner.comments(issues.blockedIssue)).hasSize(1);
    }

    @Test
    void anIssueThatTheReleaseWasStillClaimingRunsOnce() {
        issues.claimingSpawner.awaitLabels(issues.claimedIssue);

        AgentRun.assertSucceeded(issues.claimingSpawner.awaitRun(1).status());
        assertThat(issues.claimingSpawner.scenario().repo.pulls()).hasSize(1);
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
