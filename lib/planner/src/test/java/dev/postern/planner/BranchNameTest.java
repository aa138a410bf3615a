package dev.postern.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.planner.field.GitNames;
import dev.postern.planner.request.RunRequest;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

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
}
