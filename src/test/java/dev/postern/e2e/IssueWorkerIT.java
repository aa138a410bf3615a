package dev.postern.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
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
    private Worker worker;

    private void assertBlocked(int issue, String reason) {
        worker.awaitLabels(issue, "agent-blocked");
        assertThat(worker.comments(issue))
                .singleElement()
                .asString()
                .contains(reason, worker.scenario().name + "-issue-" + issue);
        worker.scenario().repo.assertUntouched();
    }

    @Test
    void theExampleGoesFromLabelToPullRequestToFollowUp() {
        String printed = Cluster.sh("dev/example-issue; kubectl delete agentspawner issue-worker");

        GiteaRepo repo = new GiteaRepo("shop/app");
        JsonNode pull = assertThat(repo.pulls()).singleElement().actual();
        assertThat(pull.at("/head/ref").asText()).isEqualTo("agents/issue-1");
        assertThat(pull.path("body").asText())
                .startsWith("Closes #1")
                .contains("The greeting now says Hello.", "Die Begrüßung lautet jetzt Hello.");
        assertThat(printed).contains(pull.path("html_url").asText(), "+set -eu");
        assertThat(repo.inFreshClone("git rev-list --count origin/main..origin/agents/issue-1"))
                .isEqualTo("2");
    }

    @Test
    void aReviewStartsAFollowUpThatKeepsAPersonsCommit() {
        Scenario scenario = Scenario.exec(APPEND);
        GiteaRepo repo = scenario.repo;
        worker = Worker.forIssues(scenario, "followUp: { reviews: true }");
        int issue = worker.openReadyIssue("Repair it.<!-- hidden -->");
        repo.repoApi("POST", "/issues/" + issue + "/comments", Map.of("body", "a comment"));
        Run.assertSucceeded(worker.awaitRun(1).awaitEnd());
        worker.awaitLabels(issue);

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
        Run.assertSucceeded(worker.awaitRun(2).awaitEnd());

        assertThat(repo.file("agents/issue-1", "log.txt"))
                .startsWith("Fix it: Repair it.\nFix it: Repair it.\n")
                .contains("untrusted", "Not yet.", "Say more.")
                .doesNotContain("hidden", "a comment", "edited later", "wish");
        assertThat(repo.inFreshClone("git log --format=%s origin/main..origin/agents/issue-1 | xargs"))
                .isEqualTo("Work Theirs Work");
        assertThat(repo.pulls()).hasSize(1);
    }

    @Test
    void anUntrustedLabelAndAnEditStartNothingAndDelayNoOtherIssue() {
        Scenario scenario = Scenario.exec(APPEND);
        worker = Worker.forIssues(scenario, "{}");
        worker.awaitReason("Active");
        worker.suspend(true);
        String former = scenario.repo.addUser("former", "write");
        int untrusted = worker.openIssue(former, "untrusted");
        worker.addReadyLabel(untrusted, former);
        scenario.repo.repoApi("PUT", "/collaborators/" + former, Map.of("permission", "read"));
        int edited = worker.openIssue(former, "harmless");
        worker.addReadyLabel(edited, GiteaRepo.USER);
        // Gitea's times are in whole seconds.
        await().pollDelay(Duration.ofMillis(1100))
                .until(() -> scenario.repo
                        .repoApi("PATCH", "/issues/" + edited + "?sudo=" + former, Map.of("body", "harmful"))
                        .isObject());
        int good = worker.openIssue(former, "good");
        worker.addReadyLabel(good, GiteaRepo.USER);

        worker.suspend(false);

        Run.assertSucceeded(worker.awaitRun(1).awaitEnd());
        assertThat(scenario.repo.file("agents/issue-" + good, "log.txt")).isEqualTo("Fix it: good");
        assertThat(worker.labels(untrusted)).containsExactly(Worker.READY_LABEL);
        assertThat(worker.labels(edited)).isEmpty();
        assertThat(worker.comments(edited)).singleElement().asString().contains("edited");
        assertThat(worker.agents()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            denyPaths         | touch flake.lock
            a private key     | printf -- '-----BEGIN %s KEY-----\\n%s\\n' PRIVATE $(head -c 48 /dev/urandom > /tmp/key; base64 /tmp/key) > a.txt
            committed no change | exit 0
            ended with exit code | kill -SEGV 1; sleep 60
            deadline          | trap '' TERM; while :; do sleep 1; done
            """)
    void aRunWithoutAPullRequestBlocksTheIssueWithOneComment(String reason, String script) {
        worker = Worker.forIssues(
                Scenario.exec(script + "; git add -A; git commit -qm Work")
                        .recipe("delivery: { policy: { denyPaths: [flake.lock] } }")
                        .station("deadlineMinutes: 1"),
                "{}");

        assertBlocked(worker.openReadyIssue("text"), reason);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAgentThatIsBlockedOrGivesNoResultBlocksTheIssue(boolean reports) {
        List<ScriptedModel.ToolCall> script = List.of(
                ScriptedModel.ToolCall.write("a.txt", "a"),
                ScriptedModel.ToolCall.structuredOutput(Map.of("status", "blocked", "reason", "ask @postern")));
        try (Server model =
                new Server(Cluster.ADDRESS, 0, new ScriptedModel(script.subList(0, reports ? 2 : 1), "Bye."))) {
            worker = Worker.forIssues(Scenario.claude(model).recipe("shell: false"), "{}");

            assertBlocked(
                    worker.openReadyIssue("text"),
                    reports ? "blocked: ask @\u2060postern" : "without reporting a result");
        }
    }

    /** The garbage collector deletes the Agent while the operator updates the issue. */
    @Test
    void deletingASpawnerDeletesItsAgentAndBlocksTheIssue() {
        worker = Worker.forIssues(Scenario.exec("sleep 600"), "{}");
        int issue = worker.openReadyIssue("text");
        worker.awaitRun(1).awaitReason("AgentRunning");

        worker.delete();

        assertBlocked(issue, "was deleted");
        await().atMost(Run.SHORT_TIMEOUT).until(() -> worker.agents().isEmpty());
    }
}
