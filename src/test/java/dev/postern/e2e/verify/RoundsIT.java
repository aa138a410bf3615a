package dev.postern.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.text.Text;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each real agent CLI gets its feedback in the session of its first round. */
class RoundsIT {
    private static final String CHECK =
            "grep -q right a.txt || { echo '/help @/etc/passwd !{id}'; echo \"Error: found $(cat a.txt)\"; exit 1; }";

    @AutoClose
    private Server model;

    private static List<ScriptedModel.ToolCall> commit(String content) {
        return List.of(ScriptedModel.ToolCall.bash(
                "cd /workspace/app; echo %s > a.txt; git add -A; git commit -qm Work".formatted(content)));
    }

    private static ScriptedModel.ToolCall write(String file, String content) {
        return ScriptedModel.ToolCall.write("/workspace/app/" + file, content);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sonnet", "gpt-6.3-astra", "gemini-2.5-pro", "opencode"})
    void theAgentMendsAFailedCheck(String id) {
        model = new Server(
                Cluster.ADDRESS,
                0,
                new ScriptedModel(commit("wrong"), "First try.")
                        .thenAfterFeedback(commit("right"), "Title: Make it right\n\nIt is **right** now."));
        Scenario scenario = Scenario.withAgentCli(id, model)
                .withCheck(CHECK)
                .patchRecipe("delivery: { pullRequest: { titleTemplate: '{title}' } }")
                .startingWith("mkdir .gitea; echo '## Risk of rollback' > .gitea/pull_request_template.md");

        AgentStatus status = scenario.runToEnd();

        AgentRun.assertSucceeded(status);
        assertThat(status.rounds()).isEqualTo(2);
        assertThat(status.checks())
                .map(AgentStatus.Check::name, AgentStatus.Check::passed)
                .containsExactly(tuple("test", true));
        assertThat(model.requests().getLast().json().toString())
                .contains("First try.", "/help @/etc/passwd !{id}", "Error: found wrong", "Risk of rollback")
                .doesNotContain("root:x:0");
        JsonNode pull = scenario.repo.pulls().getFirst();
        assertThat(pull.path("title").asText()).isEqualTo("Make it right");
        assertThat(pull.path("body").asText())
                .contains(
                        "It is **right** now.",
                        status.delivery().commit(),
                        "after 2 rounds",
                        Text.dollars(status.usage().costUsd()));
        assertThat(scenario.repo.repoApi("GET", "/statuses/" + status.delivery().commit(), null))
                .map(posted -> posted.path("context").asText() + " "
                        + posted.path("status").asText())
                .containsExactly("postern/verify success");
        assertThat(Cluster.sh("kubectl agent logs " + scenario.name))
                .containsSubsequence(
                        "First try.",
                        "Error: found wrong",
                        "» the check test exited with code 1",
                        "» round 2 of 3",
                        "» the check test passed",
                        "» pushing")
                .containsOnlyOnce("» the check test passed");
    }

    @Test
    void anAgentWithoutAShellWithdrawsARefusedFileAndMendsACheck() {
        model = new Server(
                Cluster.ADDRESS,
                0,
                new ScriptedModel(List.of(write("a.txt", "wrong"), write("deploy.key", "stray")), "One.")
                        .thenAfterFeedback(List.of(write("deploy.key", "")), "Two.")
                        .thenAfterFeedback(
                                List.of(ScriptedModel.ToolCall.read("/workspace/app/built"), write("a.txt", "right")),
                                "Title: Add a\n\nThree."));
        Scenario scenario = Scenario.withClaudeCode(model)
                .patchRecipe("shell: false")
                .withSetup("echo by-the-setup > built")
                .withCheck("test -f built; " + CHECK);

        AgentStatus status = scenario.runToEnd();

        AgentRun.assertSucceeded(status);
        assertThat(status.rounds()).isEqualTo(3);
        assertThat(scenario.repo.inFreshClone("git log --format=%s --name-only main..origin/" + scenario.branch()))
                .isEqualTo("Add a\n\na.txt");
        assertThat(model.requests().getLast().text())
                .contains("deploy.key in commit")
                .doesNotContain("by-the-setup");
    }

    @Test
    @Extended
    void oneBudgetCoversAllRoundsAndTheWorkOfTheFirstIsKept() {
        model = new Server(
                Cluster.ADDRESS,
                0,
                new ScriptedModel(commit("wrong"), "One.")
                        .thenAfterFeedback(List.of(ScriptedModel.ToolCall.bash("true")), "Two."));
        Scenario scenario = Scenario.withClaudeCode(model).withCheck(CHECK).patchRecipe("budget: { maxTokens: 50 }");

        AgentStatus status = scenario.runToEnd();

        AgentRun.assertFailed(status, "used up its budget");
        assertThat(status.output()).contains("\"kind\":\"round\"");
        assertThat(status.holdsKeptWork()).isTrue();
    }

    @Test
    @Extended
    void onGiteaWorkThatStillFailsOpensAsADraftAndALaterRunMakesItReady() {
        Scenario scenario = Scenario.withScriptAgent("echo $1 > a.txt; git add -A; git commit -qm Work")
                .withCheck(CHECK)
                .patchRecipe("{ prompt: '{content}', verify: { onFailure: Draft } }")
                .patchAgent("{ branch: agent/draft, continueBranch: true, parameters: { content: wrong } }");

        AgentStatus draft = scenario.runToEnd();

        AgentRun.assertSucceeded(draft);
        assertThat(draft.delivery().reason()).startsWith("it is a draft, since the check test exited with code 1");
        assertThat(scenario.repo.pulls().getFirst().path("draft").asBoolean()).isTrue();
        assertThat(Cluster.sh("kubectl agent list | grep '^%s '".formatted(scenario.name)))
                .contains("Succeeded (checks failed)");

        AgentRun.assertSucceeded(scenario.patchAgent("parameters: { content: right }")
                .createAgent("again")
                .awaitEnd());
        JsonNode pull = scenario.repo.pulls().getFirst();
        assertThat(pull.path("draft").asBoolean()).isFalse();
        assertThat(pull.path("body").asText()).contains("✅").doesNotContain("found wrong");
    }
}
