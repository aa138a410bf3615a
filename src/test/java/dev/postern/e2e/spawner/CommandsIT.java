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
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Commands on the real Gitea, with a script as the agent. */
class CommandsIT {
    @AutoClose("delete")
    private SpawnerFixture spawner;

    @Test
    void aWebhookThatReachesTheStandbyStartsARunWhichClosingTheIssueCancels() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT + "; echo committed; sleep 600");
        spawner = SpawnerFixture.withWebhook(scenario, Cluster.webhooksOfStandby());
        int issue = spawner.openIssue(GiteaRepo.USER, "text");

        JsonNode command =
                scenario.repo.repoApi("POST", "/issues/" + issue + "/comments", Map.of("body", "/postern go"));
        AgentRun run = spawner.awaitRun(1);
        run.awaitReason("AgentRunning");
        await().atMost(AgentRun.SHORT_TIMEOUT)
                .until(() ->
                        Cluster.sh("kubectl logs job/" + run.status().jobName()).contains("committed"));
        scenario.repo.repoApi("PATCH", "/issues/" + issue, Map.of("state", "closed"));

        assertThat(run.awaitEnd().holdsKeptWork()).isTrue();
        spawner.awaitLabels(issue);
        assertThat(spawner.comments(issue))
                .hasSize(3)
                .last()
                .asString()
                .contains("the issue was closed", "is kept in the Agent");
        assertThat(scenario.repo
                        .repoApi("GET", "/issues/comments/" + command.path("id") + "/reactions", null)
                        .findValuesAsText("content"))
                .containsExactly("eyes");
        scenario.repo.assertUntouched();
    }

    @Test
    void aCommandWorksOnAPersonsPullRequestAndNotOnOneWithoutABranch() {
        Scenario scenario = Scenario.withScriptAgent("echo \"$1\" > prompt.txt; git add -A; git commit -qm Work");
        GiteaRepo repo = scenario.repo;
        repo.inFreshClone(
                "git push -q origin HEAD:refs/heads/release; touch a b; git add -A; git commit -qm Mine; git push -q origin HEAD:refs/heads/feature");
        repo.repoApi(
                "POST",
                "/pulls",
                Map.of("title", "My title", "body", "My words.", "head", "feature", "base", "release"));
        repo.inFreshClone(
                "git commit -q --allow-empty -m Theirs; git push -q origin HEAD:refs/for/main -o topic=feature");
        spawner = SpawnerFixture.forIssues(
                scenario.patchRecipe("delivery: { policy: { maxFiles: 1 } }"), "commands: true");
        spawner.awaitReason("Active");

        String outsider = repo.addUser("outsider", "read");
        repo.repoApi("POST", "/issues/1/comments?sudo=" + outsider, Map.of("body", "/postern evil"));
        repo.repoApi("POST", "/issues/2/comments", Map.of("body", "/postern refused"));
        repo.repoApi("POST", "/issues/1/comments", Map.of("body", "/postern add a file"));

        AgentRun.assertSucceeded(spawner.awaitRun(1).awaitEnd());
        spawner.awaitLabels(1);
        assertThat(repo.file("feature", "prompt.txt"))
                .startsWith("My title: My words.")
                .endsWith("add a file")
                .doesNotContain("evil", "refused");
        assertThat(repo.repoApi("GET", "/pulls/1", null).path("body").asText()).isEqualTo("My words.");
        assertThat(spawner.comments(2)).last().asString().contains("fork");
    }

    /** The setup must neither abort the merge that init has started, nor become a part of it. */
    @Test
    @Extended
    void aDraftsConflictIsMendedByAnAgentWithAShellAfterItsSetup() {
        Scenario scenario = Scenario.withScriptAgent("""
                if [ -e .git/MERGE_HEAD ]; then echo both > README.md; else echo ours > README.md; fi
                git add -A; git commit -qm Work""")
                .startingWith("echo 1 > lock.txt")
                .withSetup("touch built; echo 2 >> lock.txt; ! grep '<<<' README.md")
                .patchRecipe("delivery: { pullRequest: { draft: true } }");
        spawner = SpawnerFixture.forIssues(scenario, "{ pollSeconds: 1, followUp: { conflicts: true } }");
        spawner.openReadyIssue("text");
        AgentRun.assertSucceeded(spawner.awaitRun(1).awaitEnd());

        scenario.startingWith("echo theirs > README.md; touch new");

        AgentRun.assertSucceeded(spawner.awaitRun(2).awaitEnd());
        assertThat(scenario.repo.inFreshClone(
                        "git merge -q --ff-only origin/agents/issue-1; { ls; cat README.md lock.txt; } | xargs"))
                .isEqualTo("README.md lock.txt new both 1");
    }
}
