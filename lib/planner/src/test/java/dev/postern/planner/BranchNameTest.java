package dev.postern.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.field.GitNames;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.CampaignAgents;
import dev.postern.planner.request.RunRequest;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BranchNameTest {
    @Test
    void anAgentWhoseNameGitRefusesGetsAnotherBranch() throws IOException {
        for (String name : List.of("x.lock", "a".repeat(253))) {
            RunRequest run = Runs.mainJob("{}", "branch: null", "{}");
            run.agent().getMetadata().setName(name);

            assertThat(run.branch()).startsWith("agent/" + name.charAt(0)).matches(GitNames::isValid);
        }
    }

    @Test
    void aBranchThatLooksLikeACommitIsRejected() {
        assertThatThrownBy(() -> Runs.planner().render(Runs.mainJob("{}", "branch: " + "a1".repeat(20), "{}")))
                .hasMessageContaining("looks like a commit");
    }

    @ParameterizedTest
    @CsvSource({
        "HEAD, main, InvalidBranch",
        "HEAD, master, InvalidBranch",
        "release, trunk, InvalidBranch",
        "main, main, BranchIsBase",
        "release, release, BranchIsBase",
        "HEAD, maintenance,"
    })
    void aCampaignCannotPushToItsBaseOrAUsualDefaultBranch(String base, String branch, String reason)
            throws IOException {
        AgentCampaign campaign = Runs.KUBERNETES.unmarshal("""
                metadata: { name: upgrade }
                spec: { stationRef: fixer, branch: %s, repos: { owner: acme }, parameters: { ticket: ENG-1 } }
                """.formatted(branch), AgentCampaign.class);
        Recipe recipe = Runs.mainJob("""
                resources: { repos: [{ name: app, url: acme/app, token_secret: T, allow: [acme/*] }] }
                delivery: { pullRequest: { base: %s } }
                """.formatted(base), "{}", "{}").recipe();
        RunRequest sample = RunRequest.sample(new CampaignAgents(campaign).sampleSpec(), Planner.PLAIN_STATION, recipe);

        Rejection rejection = catchThrowableOfType(Rejection.class, () -> {
            Runs.planner().scope(sample, campaign.getSpec().repos());
            Runs.planner().validate(sample);
        });

        assertThat(rejection == null ? null : rejection.reason().value()).isEqualTo(reason);
    }
}
