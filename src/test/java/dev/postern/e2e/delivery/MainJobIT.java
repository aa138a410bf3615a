package dev.postern.e2e.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.github.GitHubStandIn;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the main use case, from an Agent to a pull request. */
class MainJobIT {
    /** Uses the demo's script, which changes only the three URLs in the example, and turns on its check. */
    @Test
    void theExampleBecomesADraftPullRequest() {
        String printed = Cluster.sh("dev/example");

        AgentRun run = new AgentRun(
                Cluster.sh("kubectl get jobs --selector agents.re-cinq.com/station=bug-fixer --output name")
                        .replace("job.batch/agent-job-", ""));
        AgentStatus status = run.status();
        JsonNode pull = new GiteaRepo("acme/app").pulls().getFirst();
        assertThat(printed)
                .contains(
                        "scripted",
                        status.prUrl(),
                        "WIP: Fix ENG-1",
                        "check test failed: FAIL: expected",
                        "round 2 of 3",
                        "+echo \"Hello, ${1:-world}!\"");
        assertThat(status.prUrl()).isEqualTo(pull.path("html_url").asText());
        assertThat(status.delivery())
                .isEqualTo(new DeliveryStatus(
                        "opened", null, "fix/eng-1", pull.at("/head/sha").asText(), 1, 1, 1, null, null));
        assertThat(pull.path("draft").asBoolean()).isTrue();
        assertThat(pull.path("body").asText())
                .contains("and now says **Hello**", "| `test` | ✅ passed |", "1 file changed, +1 −1", run.name());
        Cluster.sh("kubectl wait --for=condition=Ready --timeout=0 agent/" + run.name());
        assertThat(Cluster.sh("kubectl get agent " + run.name()))
                .matches("NAME +PHASE +PULL REQUEST +AGE\\n\\S+ +Succeeded +http\\S+ +\\w+");

        PodSpec pod = run.pods().getFirst().getSpec();
        assertThat(pod.getInitContainers()).map(Container::getName).containsExactly("init");
        assertThat(pod.getContainers())
                .map(Container::getName)
                .containsExactly("courier", "verifier", "gateway", "agent");
        assertThat(pod.getVolumes()).map(Volume::getName).contains("outbox");
        List<Container> withoutVerifier = pod.getContainers().stream()
                .filter(container -> !container.getName().equals("verifier"))
                .toList();
        assertThat(List.of(mebibytes(pod.getInitContainers()), mebibytes(withoutVerifier)))
                .allMatch(limit -> limit <= 768);

        Cluster.sh("kubectl delete agent " + run.name());
        await().atMost(AgentRun.SHORT_TIMEOUT)
                .until(() -> run.job() == null
                        && run.pods().isEmpty()
                        && run.secrets().isEmpty());
    }

    private static long mebibytes(List<Container> containers) {
        return containers.stream()
                .mapToLong(container -> container
                                .getResources()
                                .getLimits()
                                .get("memory")
                                .getNumericalAmount()
                                .longValue()
                        >> 20)
                .sum();
    }

    @Test
    void theTestNamespaceEnforcesRestrictedPodSecurity() {
        assertThatThrownBy(() -> Cluster.sh("kubectl run plain --image x --dry-run=server"))
                .hasMessageContaining("violates PodSecurity \"restricted");
    }

    @Test
    void deliversToGitHubEnterprise(@TempDir Path folder) {
        try (GitHubStandIn github = new GitHubStandIn(folder, Cluster.ADDRESS)) {
            github.createRepository("acme/app");

            AgentStatus status = Scenario.withoutRepo()
                    .withScript(Scenario.COMMIT)
                    .patchRepo("{ url: '%s', token_secret: %s }"
                            .formatted(github.cloneUrl("acme/app"), Cluster.addSecretKey(GitHubStandIn.TOKEN + "\n")))
                    .patchRecipe("delivery: { pullRequest: { draft: true, apiUrl: '%s' } }".formatted(github.apiUrl()))
                    .runToEnd();

            AgentRun.assertSucceeded(status);
            assertThat(github.pulls().all())
                    .singleElement()
                    .matches(pull -> pull.draft() && pull.url().equals(status.prUrl()));
        }
    }

    @Test
    void deliversThroughAForkOnGitea() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT);
        GiteaRepo.api("POST", "orgs", Map.of("username", scenario.name));
        GiteaRepo fork = new GiteaRepo(scenario.repo
                .repoApi("POST", "/forks", Map.of("organization", scenario.name))
                .path("full_name")
                .asText());

        AgentStatus status = scenario.patchRepo("url: " + fork.cloneUrl())
                .patchAgent("targetRepo: " + scenario.repo.fullName())
                .runToEnd();

        AgentRun.assertSucceeded(status);
        assertThat(scenario.repo.pulls())
                .singleElement()
                .matches(pull -> pull.at("/head/repo/full_name").asText().equals(fork.fullName()));
        assertThat(fork.file(scenario.branch(), "a.txt")).isEqualTo("one");
    }

    @Test
    void withoutDeliveryTheAgentHoldsTheTokenAndPushes() {
        Scenario scenario = Scenario.withScriptAgent(
                        "test \"$GH_TOKEN\" = \"$GH_TOKEN_APP\"; echo \"token: $GH_TOKEN\"; git config --list; "
                                + Scenario.COMMIT + "; git push -q")
                .patchRecipe("delivery: null");
        AgentRun run = scenario.start();

        AgentStatus status = run.awaitEnd();

        AgentRun.assertSucceeded(status);
        assertThat(status.output()).contains("token: ***", "Basic ***");
        assertThat(status.delivery()).isNull();
        assertThat(scenario.repo.file("main", "a.txt")).isEqualTo("one");
        assertThat(run.pods().getFirst().getSpec().getContainers())
                .map(Container::getName)
                .containsExactly("gateway", "agent");
        assertThat(run.visibleWithoutSecretAccess("init", "agent")).doesNotContain(GiteaRepo.TOKEN);
    }

    @Test
    void anAgentWaitsForItsRecipe() {
        Scenario scenario =
                Scenario.withoutRepo().withScript("true").patchRecipe("{ delivery: null, resources: null }");
        AgentRun run = scenario.createAgent();

        assertThat(run.awaitReason("StationNotFound").phase()).isEqualTo(AgentStatus.Phase.PENDING);
        assertThat(run.job()).isNull();

        scenario.createRecipe();
        AgentRun.assertSucceeded(run.awaitEnd());
    }
}
