package dev.postern.e2e.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.CampaignFixture;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Exclusive;
import dev.postern.e2e.fixtures.GiteaOrganization;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One change across an organization on Gitea, through an operator's death. {@code make campaign} has 30 repositories. */
@Exclusive
class CampaignIT {

    private static final int REPOS = Integer.parseInt(System.getenv().getOrDefault("CAMPAIGN_REPOS", "8"));
    private static final List<String> DEFAULT_BRANCHES = List.of("main", "master", "trunk", "release/1");

    private static final int UNCHANGED = Math.max(1, REPOS / 6);
    private static final int BROKEN = Math.max(1, REPOS / 10);

    /** All others, apart from the empty and the archived one. */
    private static final int CHANGED = REPOS - UNCHANGED - BROKEN - 2;

    private final GiteaOrganization org = GiteaOrganization.create();

    private final Scenario scenario = org.scenarioForAll("""
    grep -q current README.md || { echo "$1" >> node-version; git add -A; git commit -qm Move; }
    """)
            .patchRecipe("prompt: '{version} in {repo}'")
            .withCheck("! grep -q broken README.md");

    private List<GiteaRepo> create(String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> org.createRepo(
                        prefix + "-" + number, DEFAULT_BRANCHES.get(number % DEFAULT_BRANCHES.size()), "node"))
                .toList();
    }

    @Test
    void theCountsAreRightAtEachStageAndEachRepositoryRunsOnce() {
        List<GiteaRepo> changed = new ArrayList<>(create("api", CHANGED));
        List<GiteaRepo> broken = create("broken", BROKEN);
        List<GiteaRepo> current = create("current", UNCHANGED);
        create("archived", 1).getFirst().repoApi("PATCH", "", Map.of("archived", true));
        GiteaRepo.api("POST", "orgs/" + org.name() + "/repos", Map.of("name", "empty"));
        org.repo("empty").repoApi("PUT", "/topics/node", null);
        scenario.createRecipeAndStation();

        CampaignFixture campaign = CampaignFixture.create(
                scenario,
                "{ repos: { owner: %s, topics: [node] }, parameters: { version: '24' }, maxConcurrentRuns: 3, maxFailures: 9, suspend: true }"
                        .formatted(org.name()));
        campaign.awaitCounts((REPOS - 2) + " pending, 1 failed");
        assertThat(campaign.plugin("plan", ""))
                .contains("empty is empty", "To run: " + (REPOS - 2))
                .doesNotContain("archived");
        assertThat(campaign.agents()).isEmpty();

        campaign.edit("{ suspend: false }");
        campaign.awaitCounts((REPOS - 3) + " pending, 1 running, 1 failed");
        campaign.awaitStatus(
                Duration.ofMinutes(2),
                status -> status.counts().open() == 1 && status.counts().running() == 3);
        // The first has its pull request, and the last has not started or has only just.
        for (int index : List.of(0, CHANGED - 1)) {
            changed.get(index).repoApi("PATCH", "", Map.of("name", "renamed-" + index));
            changed.set(index, org.repo("renamed-" + index));
        }
        Cluster.kill(Cluster.leader());

        campaign.awaitCounts("%d unchanged, %d failed, %d open".formatted(UNCHANGED, BROKEN + 1, CHANGED));
        assertThat(campaign.agents()).hasSize(REPOS - 2);
        assertThat(changed)
                .allSatisfy(repo -> assertThat(repo.pulls())
                        .singleElement()
                        .satisfies(pull ->
                                assertThat(pull.at("/base/ref")).isEqualTo(pull.at("/base/repo/default_branch"))));
        assertThat(Stream.concat(broken.stream(), current.stream()))
                .allMatch(repo -> repo.pulls().isEmpty());
        assertThat(campaign.plugin("status", ""))
                .contains("ChecksFailed (" + BROKEN + ")", "RepoEmpty (1)", "renamed-0");

        campaign.edit("{ parameters: { version: '26' } }");
        broken.forEach(repo -> repo.inFreshClone("echo mended > README.md; git commit -qam Mend; git push -q"));
        campaign.plugin("retry", "");
        campaign.plugin("retry", "renamed-0");
        campaign.awaitCounts("%d unchanged, 1 failed, %d open".formatted(UNCHANGED, CHANGED + BROKEN));
        assertThat(changed.getFirst().pulls()).hasSize(1);
        assertThat(changed.getFirst()
                        .file("agents/campaign-" + scenario.name, "node-version")
                        .lines()
                        .map(line -> line.substring(0, 2)))
                .containsExactly("24", "26");

        changed.getLast().repoApi("PATCH", "/pulls/1", Map.of("state", "closed"));
        changed.subList(0, CHANGED - 1)
                .forEach(repo -> await().atMost(AgentRun.SHORT_TIMEOUT)
                        .pollInterval(Duration.ofSeconds(1))
                        .untilAsserted(() -> repo.repoApi("POST", "/pulls/1/merge", Map.of("Do", "squash"))));
        campaign.awaitCounts(
                "%d unchanged, 1 failed, %d open, %d merged, 1 closed".formatted(UNCHANGED, BROKEN, CHANGED - 1));
        assertThat(Cluster.sh("kubectl agent cost --by campaign --output csv"))
                .contains(scenario.name + "," + (REPOS - 2 + BROKEN + 1) + ",0," + (CHANGED + BROKEN));

        campaign.delete();
        assertThat(broken.getFirst().pulls())
                .singleElement()
                .satisfies(pull -> assertThat(pull.path("state").asText()).isEqualTo("open"));
    }
}
