package dev.postern.e2e.spawner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaOrganization;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SelectedIssuesIT {

    private final GiteaOrganization org = GiteaOrganization.create();
    private final Scenario scenario = org.scenarioForAll("echo \"$1\" > task.txt; git add -A; git commit -qm Work");

    private SpawnerFixture issuesOf(GiteaRepo repo) {
        return new SpawnerFixture(Scenario.forRepo(repo));
    }

    @Test
    void issuesOfTheSameNumberRunInTheirOwnRepositoriesAndANewRepositoryJoins() {
        GiteaRepo shop = org.createRepo("shop", "trunk", "agents");
        scenario.patchRecipe("prompt: '{repo}: {issue_body}'").createRecipeAndStation();
        SpawnerFixture spawner = SpawnerFixture.create(
                scenario,
                "{ repos: { owner: %s, topics: [agents] }, issues: { pollSeconds: 2, commands: true, maxConcurrentRuns: 2 } }"
                        .formatted(org.name()));
        issuesOf(shop).openReadyIssue("by a label");
        spawner.awaitRun(1);

        GiteaRepo billing = org.createRepo("billing", "main", "agents");
        issuesOf(billing).openIssue(GiteaRepo.USER, "by a command");
        billing.repoApi("POST", "/issues/1/comments", Map.of("body", "/postern Go."));

        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> !shop.pulls().isEmpty() && !billing.pulls().isEmpty());
        assertThat(shop.file("agents/issue-1", "task.txt")).startsWith(shop.fullName() + ": by a label");
        assertThat(billing.file("agents/issue-1", "task.txt")).startsWith(billing.fullName() + ": by a command");
        assertThat(shop.pulls().getFirst().path("body").asText()).contains("Closes #1");
        Stream.of(shop, billing).forEach(repo -> issuesOf(repo).awaitLabels(1));
        assertThat(spawner.agents()).hasSize(2);
        assertThat(org.repo().repoApi("GET", "/labels", null)).isEmpty();
        assertThat(Cluster.sh("kubectl agent doctor %s -p repo=x -p issue_body=x".formatted(scenario.name)))
                .contains("can serve all 2 of them");
        spawner.delete();
    }
}
