package dev.postern.e2e.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.CampaignFixture;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaOrganization;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import org.junit.jupiter.api.Test;

class ApprovalIT {

    private final GiteaOrganization org = GiteaOrganization.create();

    @Test
    void aChangeIsHeldUntilItsCommitIsApprovedAndDeletingTheCampaignStopsItsRuns() {
        GiteaRepo slow = org.createRepo("slow", "main");
        // The work is too large for a Secret, so the archive holds it.
        Scenario scenario = org.scenarioForAll("""
    head -c 1000000 /dev/urandom > large; echo "by $AGENT_NAME" > a.txt; git add -A; git commit -qm Work
    echo unchecked > left-over.txt
    ! grep -q slow README.md || sleep 600
    """);
        scenario.createRecipeAndStation();
        CampaignFixture campaign =
                CampaignFixture.create(scenario, "{ repos: { owner: %s }, approval: Manual }".formatted(org.name()));

        campaign.awaitCounts("1 running, 1 held");
        org.repo().assertUntouched();
        String diff = campaign.plugin("diff", "");
        assertThat(diff).contains("=== " + org.repo().fullName(), "+by " + scenario.name + "-app-");

        String approval = diff.lines().toList().getLast();
        Cluster.sh(approval);
        campaign.awaitCounts("1 running, 1 open");
        assertThat(org.repo().pulls())
                .singleElement()
                .satisfies(
                        pull -> assertThat(pull.at("/head/sha").asText()).startsWith(approval.replaceFirst(".*@", "")));
        assertThat(org.repo().inFreshClone("git ls-tree --name-only origin/agents/campaign-" + scenario.name))
                .contains("large")
                .doesNotContain("left-over");

        AgentRun running = new AgentRun(campaign.agents().stream()
                .filter(agent -> !agent.hasEnded())
                .findFirst()
                .orElseThrow()
                .getMetadata()
                .getName());
        running.awaitReason("AgentRunning");
        campaign.delete();
        running.awaitNoPod();
        slow.assertUntouched();
        assertThat(org.repo().pulls()).hasSize(1);
    }
}
