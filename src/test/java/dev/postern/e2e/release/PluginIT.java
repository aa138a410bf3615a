package dev.postern.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Command;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls the packaged plugin through kubectl. */
class PluginIT {
    private static Command agent(String arguments) {
        return Command.run(Path.of("."), Map.of(), "bash", "-c", "kubectl agent " + arguments);
    }

    @Test
    void followsARunToItsPullRequestAndShowsItAfterwards(@TempDir Path folder) throws IOException {
        try (Server model = new Server(
                Cluster.ADDRESS,
                0,
                new ScriptedModel(
                        List.of(ScriptedModel.ToolCall.bash("printf '\\033]0;title\\007'; " + Scenario.COMMIT)),
                        "Done\u001b[2J."))) {
            Scenario scenario = Scenario.withClaudeCode(model).patchRecipe("prompt: 'Fix {ticket}: {body}'");
            scenario.createRecipeAndStation();
            String run = "run " + scenario.name + " -p ticket=ENG-1 ";
            assertThat(agent(run))
                    .isEqualTo(
                            new Command(
                                    1,
                                    "error: the recipe's prompt has placeholders without a parameter. Pass -p body=VALUE, or pass --allow-unfilled to leave them as they are\n"));

            Command followed = agent(run + "-p body=@" + Files.writeString(folder.resolve("body"), "é = 1\r\n")
                    + " --branch fix/x --name " + scenario.name + " --follow");

            String url = scenario.repo.pulls().getFirst().path("html_url").asText();
            assertThat(followed.exitCode()).isZero();
            assertThat(followed.output())
                    .containsSubsequence(
                            "» cloning",
                            "» starting claude",
                            "    Bash: printf",
                            "Done\\u001b[2J.",
                            "» checking",
                            "» pushing",
                            "✓")
                    .endsWith("\n" + url + "\n")
                    .doesNotContain("\u001b", "\u0007");
            assertThat(model.requests().getLast().text()).contains("Fix ENG-1: é = 1\"");
            assertThat(agent("list").output())
                    .containsPattern(
                            scenario.name + " +" + scenario.name + " +Succeeded +\\w+ +\\w+ +36 +\\$[\\d.]+ +" + url);
            assertThat(Json.parseTree(agent("list -o json").output())
                            .path("items")
                            .findValuesAsText("prUrl"))
                    .contains(url);
            assertThat(agent("logs --raw " + scenario.name).output())
                    .contains("{\"kind\":\"delivery\"", "\"type\":\"assistant\"");
            assertThat(Cluster.sh("kubectl __complete agent continue x " + scenario.name + " 2>/dev/null"))
                    .doesNotContain(scenario.name + "\n");
            assertThat(Cluster.sh("kubectl __complete agent logs " + scenario.name + " 2>/dev/null"))
                    .contains(scenario.name + "\n");

            Cluster.sh("kubectl delete job agent-job-" + scenario.name + " --cascade=foreground");
            assertThat(agent("logs " + scenario.name).output()).containsSubsequence("Bash: printf", url);
        }
    }

    @Test
    @Extended
    void aFailedRunsWorkIsShownRedeliveredAndRetried() {
        Scenario scenario =
                Scenario.withScriptAgent(Scenario.COMMIT + "; printf 'left\\033[0m\\n' >> README.md; exit 7");
        scenario.createRecipeAndStation();
        Command failed = agent("run " + scenario.name + " --name " + scenario.name + " -f");
        assertThat(failed.exitCode()).isEqualTo(7);
        assertThat(failed.output())
                .contains(
                        "✗ AgentFailed: the agent exited with code 7",
                        "To inspect it: kubectl agent diff " + scenario.name,
                        "To deliver it: kubectl agent redeliver " + scenario.name);

        assertThat(agent("diff " + scenario.name).output())
                .containsSubsequence("Add a", "+one", " # " + scenario.name, "+left\\u001b[0m");
        assertThat(Cluster.sh("kubectl agent redeliver " + scenario.name + " -f 2>/dev/null"))
                .isEqualTo(scenario.repo.pulls().getFirst().path("html_url").asText());
        assertThat(Json.parseTree(agent("retry agent/" + scenario.name + " -f -o json 2>/dev/null")
                                .output())
                        .at("/status/exitCode")
                        .asInt())
                .isEqualTo(7);
    }

    @Test
    void showsAQueueAndCancels() {
        Scenario scenario = Scenario.withoutRepo()
                .withScript("sleep 600")
                .patchRecipe("{ delivery: null, resources: null }")
                .patchStation("concurrencyPolicy: Forbid");
        AgentRun first = scenario.start();
        AgentRun second = scenario.createAgent("second");
        second.awaitReason("Queued");
        assertThat(agent("logs " + second.name()).output()).contains("queued: waiting for its turn");
        assertThat(agent("retry " + first.name()).output()).contains("has not ended");

        assertThat(agent("cancel absent " + second.name() + " " + first.name()).output())
                .contains("there is no Agent absent", first.name() + " cancelled");

        assertThat(agent("logs -f " + first.name()).exitCode()).isEqualTo(143);
    }

    @Test
    @Extended
    void doctorFindsEachProblemBeforeARun() {
        Scenario good = Scenario.withScriptAgent("true").patchRecipe("delivery: { pullRequest: { labels: [new] } }");
        String reader = good.repo.addUser("reader", "read");
        String password = UUID.randomUUID().toString();
        GiteaRepo.api("PATCH", "admin/users/" + reader, Map.of("login_name", reader, "password", password));
        String readOnly = Json.parseTree(Cluster.sh(
                        "curl -s --user %1$s:%2$s --json '{\"name\":\"t\",\"scopes\":[\"all\"]}' %3$s/api/v1/users/%1$s/tokens"
                                .formatted(reader, password, GiteaRepo.URL)))
                .path("sha1")
                .asText();
        Supplier<Scenario> withScript = () -> Scenario.forRepo(good.repo).withScript("true");
        Map<Scenario, String> problems = Map.of(
                good,
                "",
                withScript.get().patchRepo("token_secret: " + Cluster.addSecretKey(readOnly)),
                "may not push",
                withScript.get().patchRepo("token_secret: " + Cluster.addSecretKey("a-wrong-token")),
                "authentication failed",
                withScript.get().patchRecipe("resources: { secrets: [{ name: X, ref: absent }] }"),
                "has no key absent",
                withScript.get().patchRecipe("delivery: { pullRequest: { base: nope } }"),
                "the base branch nope was not found");

        problems.forEach((scenario, problem) -> {
            scenario.createRecipe();
            Command doctor = agent("doctor " + scenario.name);

            assertThat(doctor.output())
                    .contains("✓ an operator watches", problem)
                    .doesNotContain(readOnly, "a-wrong-token");
            assertThat(doctor.exitCode()).as(doctor.output()).isEqualTo(problem.isEmpty() ? 0 : 1);
        });
        assertThat(agent("-n kube-system doctor").output())
                .contains("✗ an operator watches", "agent-secrets is missing");
        assertThat(agent("list --context absent").output()).contains("no context absent");
        assertThat(agent("render " + good.name).output()).contains(Cluster.AGENT_IMAGE, "416Mi");
        good.repo.assertUntouched();
    }
}
