package dev.postern.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.Agent;
import dev.postern.e2e.fixtures.CampaignFixture;
import dev.postern.e2e.fixtures.GiteaOrganization;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A campaign with one run for each repository of an organization. */
final class CampaignWorkload extends Workload {
    private final GiteaOrganization organization = GiteaOrganization.create();
    private final List<GiteaRepo> repos = new ArrayList<>(List.of(organization.repo()));
    private final Scenario scenario = organization.scenarioForAll(trackedCommit());
    private final CampaignFixture campaign;

    CampaignWorkload(FaultyForge forge, int runs) throws IOException {
        IntStream.range(1, runs).forEach(number -> repos.add(organization.createRepo("repo-" + number, "main")));
        install(forge).createRecipeAndStation();
        campaign = CampaignFixture.create(
                scenario,
                "{ repos: { owner: %s }, canary: 0, maxFailures: %d, maxConcurrentRuns: %d }"
                        .formatted(organization.name(), runs + 1, CONCURRENT_RUNS));
    }

    @Override
    Scenario scenario() {
        return scenario;
    }

    @Override
    List<GiteaRepo> repos() {
        return repos;
    }

    @Override
    boolean advance(List<Agent> agents) {
        var counts = campaign.status().counts();
        return counts != null && counts.open() + counts.failed() == repos.size() && allEnded(agents);
    }

    @Override
    void verifyResult(List<Agent> agents) {
        assertThat(agents)
                .map(agent -> agent.getSpec().repo())
                .containsExactlyInAnyOrderElementsOf(
                        repos.stream().map(GiteaRepo::fullName).toList());
        assertThat(campaign.status().counts().open())
                .isEqualTo(repos.stream().mapToInt(repo -> repo.pulls().size()).sum());
    }

    @Override
    public void close() throws IOException {
        campaign.delete();
        super.close();
    }
}
