package dev.postern.e2e.spawner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.Labels;
import dev.postern.crds.spawner.Claim;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.ScriptedModel.ToolCall;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubStandIn;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** People work with the real Claude Code, which has no shell, on the forge alone. */
class ConversationIT {
    private static final String SETTINGS =
            "{ pollSeconds: 1, commands: true, followUp: { comments: true, conflicts: true } }";
    private static final int PULL = 2;

    /** A PNG of one pixel. */
    private static final byte[] IMAGE = Base64.getDecoder()
            .decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC");

    @AutoClose
    private final Server model = new Server(Cluster.ADDRESS, 0, ConversationIT::reply);

    @AutoClose("delete")
    private SpawnerFixture spawner;

    private static Server.Response reply(Server.Request request) {
        String prompt = request.json().at("/messages/0").toString();
        if (prompt.contains("Resolve the conflicts")) {
            return edit("Hello, world!\nGoodbye.\n", Map.of()).handle(request);
        }
        if (prompt.contains("Review thread 1")) {
            return edit(
                            "Hello, world!\n",
                            Map.of("answers", List.of(Map.of("thread", 1, "text", "It now names the world."))))
                    .handle(request);
        }
        if (prompt.contains("Say hello")) {
            return edit("Hello!\n", Map.of("reply", "It says hello.")).handle(request);
        }
        return new ScriptedModel(
                        List.of(
                                ToolCall.read("/workspace/inputs/attachments/1.png"),
                                ToolCall.structuredOutput(Map.of("status", "blocked", "reason", "Which greeting?"))),
                        "")
                .handle(request);
    }

    private static ScriptedModel edit(String content, Map<String, ?> more) {
        Map<String, Object> report = new HashMap<>(more);
        report.putAll(Map.of("status", "done", "summary", Map.of("text", "The greeting is " + content)));
        return new ScriptedModel(
                List.of(
                        ToolCall.read("README.md"),
                        ToolCall.write("README.md", content),
                        ToolCall.structuredOutput(report)),
                "");
    }

    private Scenario withoutShell() {
        return Scenario.withClaudeCode(model).patchRecipe("shell: false");
    }

    /** The answer to every second comment, reaction, review and label is lost. */
    @Test
    @Extended
    void onGiteaWhichLosesAnswers() {
        AtomicInteger writes = new AtomicInteger();
        try (Server proxy = new Server(Cluster.ADDRESS, 0, request -> {
            Server.Response response = GiteaRepo.forward(request);
            boolean lost = !request.method().equals("GET")
                    && request.uri().getPath().matches(".*/(comments|reviews|issues/\\d+/labels).*")
                    && writes.incrementAndGet() % 2 == 0;
            return lost ? Server.Response.json(502, Map.of()) : response;
        })) {
            spawner = SpawnerFixture.forIssues(
                    withoutShell().withForgeApi(proxy.url() + "/api/v1").withCheck("! grep '<<<' README.md"), SETTINGS);
            converse(new GiteaUser(spawner));
        }
    }

    @Test
    void onGitHub(@TempDir Path folder) {
        try (GitHubStandIn github = new GitHubStandIn(folder, Cluster.ADDRESS)) {
            ForgeUser user = new GitHubUser(github);
            spawner = SpawnerFixture.forIssues(
                    withoutShell()
                            .patchRepo("{ url: '%s', token_secret: %s }"
                                    .formatted(github.cloneUrl("acme/app"), Cluster.addSecretKey(GitHubStandIn.TOKEN)))
                            .withForgeApi(github.apiUrl()),
                    SETTINGS);
            spawner.awaitReason("Active");
            converse(user);
        }
    }

    private void converse(ForgeUser user) {
        int issue = user.openLabelledIssue(IMAGE);
        awaitRounds(0);
        assertThat(user.comments(issue))
                .satisfiesExactly(
                        status -> assertThat(status).contains("Waiting for an answer", "cost `$"),
                        question -> assertThat(question).contains("> Which greeting?"));
        assertThat(ScriptedModel.lastToolResult(model.requests().getLast()).toString())
                .contains("image/png");
        assertThat(lastPrompt())
                .contains("Greet people. [attachment 1] [attachment 2]", "[attachment 2] could not be fetched")
                .doesNotContain("evil");

        user.comment(issue, "/postern Say hello.");
        awaitRounds(1);
        assertThat(user.comments(issue)).hasSize(4).last().asString().contains("> It says hello.");
        assertThat(user.comments(issue).getFirst()).containsPattern("(?s)Done.*/pulls?/" + PULL);

        Cluster.sh("kubectl delete agents --selector agents.re-cinq.com/spawner=" + spawner.scenario().name);
        user.commentOnDiff(PULL, "README.md", 1, "Hello to whom?");
        awaitRounds(2);
        assertThat(lastPrompt())
                .containsSubsequence(
                        "Greet people.",
                        "Which greeting?",
                        "Say hello.",
                        "The greeting is Hello!",
                        "README.md",
                        "line 1",
                        "Hello to whom?");
        assertThat(user.threadReplies(PULL)).singleElement().asString().contains("> It now names the world.");

        String before = user.inFreshClone(
                "echo Goodbye. > README.md; git commit -qam Goodbye; git push -q 2>/dev/null; git rev-parse origin/agents/issue-1 HEAD | xargs");
        awaitRounds(3);
        assertThat(user.inFreshClone("git log -1 --format=%P origin/agents/issue-1"))
                .isEqualTo(before);

        user.merge(PULL);
        await().atMost(AgentRun.SHORT_TIMEOUT).until(spawner::claims, List::isEmpty);
        assertThat(user.inFreshClone("cat README.md")).isEqualTo("Hello, world!\nGoodbye.");
        assertThat(spawner.agents()).hasSize(2);
        assertThat(user.comments(issue)).hasSize(4);
        assertThat(Cluster.CLIENT
                        .configMaps()
                        .withLabel(Labels.SPAWNER, spawner.scenario().name)
                        .list()
                        .getItems())
                .isEmpty();
    }

    private void awaitRounds(int round) {
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(250))
                .until(
                        spawner::claims,
                        claims -> claims.stream()
                                .anyMatch(claim -> claim.round() == round && claim.step() == Claim.Step.WATCHING));
    }

    private String lastPrompt() {
        return model.requests().getLast().json().at("/messages/0").toString();
    }
}
