package dev.postern.e2e.spawner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows issues from their label to a pull request or a comment, on a real Gitea. */
class IssueWorkerIT {
    private static final String APPEND = "echo \"$1\" >> log.txt; git add -A; git commit -qm Work";

    @AutoClose("delete")
    private SpawnerFixture spawner;

    private void assertBlocked(int issue, String reason) {
        spawner.awaitLabels(issue, "agent-blocked");
        assertThat(spawner.comments(issue))
                .singleElement()
                .asString()
                .contains(reason, spawner.scenario().name + "-issue-" + issue);
        spawner.scenario().repo.assertUntouched();
    }

    @Test
    void theExampleGoesFromLabelToQuestionToPullRequestToReview() {
        String printed = Cluster.sh("dev/example-issue; kubectl delete agentspawner issue-worker");

        GiteaRepo repo = new GiteaRepo("shop/app");
        JsonNode pull = assertThat(repo.pulls()).singleElement().actual();
        assertThat(pull.at("/head/ref").asText()).isEqualTo("agents/issue-1");
        assertThat(pull.path("body").asText())
                .startsWith("Closes #1")
                .contains("The greeting now says Hello, and greets the world", "Die Begrüßung lautet jetzt Hello, und");
        assertThat(printed)
                .contains(
                        pull.path("html_url").asText(),
                        "> Should the greeting be",
                        "It now greets the world.",
                        "Postern: Done",
                        "+echo \"Hello, ${1:-world}!\"");
        assertThat(repo.inFreshClone("git rev-list --count origin/main..origin/agents/issue-1"))
                .isEqualTo("2");
    }

    @Test
    @Extended
    void aReviewAndAFailedCheckStartFollowUpsThatKeepAPersonsCommit() {
        Scenario scenario = Scenario.withScriptAgent(APPEND);
        GiteaRepo repo = scenario.repo;
        spawner = SpawnerFixture.forIssues(scenario, "followUp: { reviews: true, checks: true }");
        int issue = spawner.openReadyIssue("Repair it.<!-- hidden -->");
        repo.repoApi("POST", "/issues/" + issue + "/comments", Map.of("body", "a comment"));
        AgentRun.assertSucceeded(spawner.awaitRun(1).awaitEnd());
        spawner.awaitLabels(issue);

        repo.inFreshClone(
                "git checkout -q agents/issue-1; touch theirs; git add -A; git commit -qm Theirs; git push -q");
        repo.repoApi("PATCH", "/issues/" + issue, Map.of("body", "edited later"));
        repo.repoApi(
                "POST",
                "/pulls/2/reviews?sudo=" + repo.addUser("reader", "read"),
                Map.of("event", "REQUEST_CHANGES", "body", "the reader's wish"));
        repo.repoApi(
                "POST",
                "/pulls/2/reviews?sudo=" + repo.addUser("writer", "write"),
                Map.of(
                        "event",
                        "REQUEST_CHANGES",
                        "body",
                        "Not yet.",
                        "comments",
                        List.of(Map.of("path", "log.txt", "new_position", 1, "body", "Say more."))));
        AgentRun.assertSucceeded(spawner.awaitRun(2).awaitEnd());

        assertThat(repo.file("agents/issue-1", "log.txt"))
                .startsWith("Fix it: Repair it.\nFix it: Repair it.\n")
                .contains("untrusted", "Not yet.", "Say more.")
                .doesNotContain("hidden", "a comment", "edited later", "wish");
        assertThat(repo.inFreshClone("git log --format=%s origin/main..origin/agents/issue-1 | xargs"))
                .isEqualTo("Work Theirs Work");
        assertThat(repo.pulls()).hasSize(1);

        repo.repoApi(
                "POST",
                "/statuses/" + repo.inFreshClone("git rev-parse origin/agents/issue-1"),
                Map.of("state", "failure", "context", "lint", "description", "too long"));

        AgentRun.assertSucceeded(spawner.awaitRun(3).awaitEnd());
        assertThat(repo.file("agents/issue-1", "log.txt")).contains("The check lint failed: too long");
    }

    @Test
    void anUntrustedLabelAndAnEditStartNothingAndDelayNoOtherIssue() {
        Scenario scenario = Scenario.withScriptAgent(APPEND);
        spawner = SpawnerFixture.forIssues(scenario, "{}");
        spawner.awaitReason("Active");
        spawner.suspend(true);
        String former = scenario.repo.addUser("former", "write");
        int untrusted = spawner.openIssue(former, "untrusted");
        spawner.addReadyLabel(untrusted, former);
        scenario.repo.repoApi("PUT", "/collaborators/" + former, Map.of("permission", "read"));
        int edited = spawner.openIssue(former, "harmless");
        spawner.addReadyLabel(edited, GiteaRepo.USER);
        // Gitea's times are in whole seconds.
        await().pollDelay(Duration.ofMillis(1100))
                .until(() -> scenario.repo
                        .repoApi("PATCH", "/issues/" + edited + "?sudo=" + former, Map.of("body", "harmful"))
                        .isObject());
        int good = spawner.openIssue(former, "good");
        spawner.addReadyLabel(good, GiteaRepo.USER);

        spawner.suspend(false);

        AgentRun.assertSucceeded(spawner.awaitRun(1).awaitEnd());
        assertThat(scenario.repo.file("agents/issue-" + good, "log.txt")).isEqualTo("Fix it: good");
        assertThat(spawner.labels(untrusted)).containsExactly(SpawnerFixture.READY_LABEL);
        assertThat(spawner.labels(edited)).isEmpty();
        assertThat(spawner.comments(edited)).singleElement().asString().contains("edited");
        assertThat(spawner.agents()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            denyPaths         | touch flake.lock
            a private key     | printf -- '-----BEGIN %s KEY-----\\n%s\\n' PRIVATE $(head -c 48 /dev/urandom > /tmp/key; base64 /tmp/key) > a.txt
            committed no change | exit 0
            ended with exit code | kill -SEGV 1; sleep 60
            deadline          | trap '' TERM; while :; do sleep 1; done
            """)
    @Extended
    void aRunWithoutAPullRequestBlocksTheIssueWithOneComment(String reason, String script) {
        spawner = SpawnerFixture.forIssues(
                Scenario.withScriptAgent(script + "; git add -A; git commit -qm Work")
                        .patchRecipe("delivery: { policy: { denyPaths: [flake.lock] } }")
                        .patchStation("deadlineMinutes: 1"),
                "{}");

        assertBlocked(spawner.openReadyIssue("text"), reason);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Extended
    void anAgentThatIsBlockedOrGivesNoResultBlocksTheIssue(boolean reports) {
        List<ScriptedModel.ToolCall> script = List.of(
                ScriptedModel.ToolCall.write("a.txt", "a"),
                ScriptedModel.ToolCall.structuredOutput(Map.of("status", "blocked", "reason", "ask @postern")));
        try (Server model =
                new Server(Cluster.ADDRESS, 0, new ScriptedModel(script.subList(0, reports ? 2 : 1), "Bye."))) {
            spawner = SpawnerFixture.forIssues(Scenario.withClaudeCode(model).patchRecipe("shell: false"), "{}");

            assertBlocked(
                    spawner.openReadyIssue("text"),
                    reports ? "blocked: ask @\u2060postern" : "without reporting a result");
        }
    }

    /** The garbage collector deletes the Agent while the operator updates the issue. */
    @Test
    void deletingASpawnerDeletesItsAgentAndBlocksTheIssue() {
        spawner = SpawnerFixture.forIssues(Scenario.withScriptAgent("sleep 600"), "{}");
        int issue = spawner.openReadyIssue("text");
        spawner.awaitRun(1).awaitReason("AgentRunning");

        spawner.delete();

        assertBlocked(issue, "was deleted");
        await().atMost(AgentRun.SHORT_TIMEOUT).until(() -> spawner.agents().isEmpty());
    }
}
