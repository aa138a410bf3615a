package dev.postern.planner.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.planner.Runs;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RunRequirementsTest {
    @Test
    void theKeyOfTheGitTokenIsRequired() throws IOException, Rejection {
        RunRequest request = Runs.mainJob(
                "resources: { repos: [{ name: app, url: acme/app, token_secret: MY_TOKEN }] }", "{}", "{}");

        assertThat(RunRequirements.of(Runs.planner().validate(request)).keys()).contains("MY_TOKEN");
    }
}
