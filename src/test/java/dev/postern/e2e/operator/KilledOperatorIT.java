package dev.postern.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Exclusive;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.Server;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Tests that no result is lost and no issue runs twice when the operator is down or killed. */
@Exclusive
class KilledOperatorIT {
    @Test
    void aPullRequestIsReportedEvenIfTheOperatorWasDownAndThePodIsGone() {
        CompletableFuture<Server.Response> go = new CompletableFuture<>();
        try (Server signal = new Server(Cluster.ADDRESS, 0, _ -> go.join())) {
            Scenario merged = Scenario.withScriptAgent("git ls-remote " + signal.url() + " || true; " + Scenario.COMMIT)
                    .unrestricted();
            // Another run's pull request from the same branch is not this one's.
            Scenario idle =
                    Scenario.forRepo(merged.repo).withScript("sleep 600").patchAgent("branch: " + merged.branch());
            Scenario adding = Scenario.withScriptAgent("git ls-remote " + signal.url() + " || true; " + Scenario.COMMIT)
                    .unrestricted()
                    .patchAgent("{ branch: theirs, continueBranch: true }");
            adding.repo.inFreshClone(
                    "touch b; git add -A; git commit -qm B; git push -q origin HEAD:refs/heads/theirs");
            String open = adding.repo
                    .repoApi("POST", "/pulls", Map.of("head", "theirs", "base", "main", "title", "B"))
                    .path("html_url")
                    .asText();
            List<AgentRun> runs = List.of(merged.start(), adding.start(), idle.start());
            runs.forEach(run -> run.awaitReason("AgentRunning"));

            Cluster.withOperatorDown(() -> {
                go.complete(Server.Response.json(404, Map.of()));
                await().atMost(AgentRun.LONG_TIMEOUT)
                        .until(() -> !merged.repo.pulls().isEmpty());
                await().atMost(AgentRun.LONG_TIMEOUT)
                        .until(
                                () -> adding.repo.inFreshClone("git rev-list --count origin/main..origin/theirs"),
                                "2"::equals);
                adding.repo.inFreshClone("git checkout -q theirs; touch c; git add -A; git commit -qm C; git push -q");
                merged.repo.repoApi("PATCH", "/pulls/1", Map.of("state", "closed"));
                runs.forEach(run -> Cluster.sh("kubectl delete job agent-job-" + run.name() + " --cascade=foreground"));
            });

            AgentRun.assertSucceeded(runs.getFirst().awaitEnd());
            assertThat(runs.getFirst().status().prUrl())
                    .isEqualTo(merged.repo.pulls().getFirst().path("html_url").asText());
            assertThat(runs.get(1).awaitEnd().prUrl()).isEqualTo(open);
            AgentRun.assertFailed(runs.getLast().awaitEnd(), "deleted");
        }
    }

    @Test
    @Extended
    void anOperatorKilledWhileRelabellingAnIssueStillStartsOneRun() {
        CompletableFuture<String> killed = new CompletableFuture<>();
        AtomicBoolean hasKilled = new AtomicBoolean();
        try (Server api = new Server(Cluster.ADDRESS, 0, request -> {
            if (request.method().equals("DELETE") && !hasKilled.getAndSet(true)) {
                killed.complete(
                        Cluster.sh("kubectl delete pod --selector app.kubernetes.io/name=postern --grace-period 1"));
                throw new IOException("no one is waiting for the answer");
            }
            return GiteaRepo.forward(request);
        })) {
            Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT).withForgeApi(api.url() + "/api/v1");
            SpawnerFixture spawner = SpawnerFixture.forIssues(scenario, "{}");
            int issue = spawner.openReadyIssue("text");
            await().atMost(AgentRun.SHORT_TIMEOUT).until(killed::isDone);

            AgentRun.assertSucceeded(spawner.awaitRun(1).awaitEnd());

            spawner.awaitLabels(issue);
            assertThat(spawner.agents()).hasSize(1);
            assertThat(scenario.repo.pulls()).hasSize(1);
            assertThat(spawner.comments(issue)).isEmpty();
            spawner.delete();
        }
    }
}
