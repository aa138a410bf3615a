package dev.postern.planner.run;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.planner.Runs;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ForgeTargetTest {
    private static final String GITEA_BELOW_A_PATH = """
            resources: { repos: [{ name: app, url: 'https://git.example.com/gitea/acme/app.git', token_secret: T }] }
            delivery: { pullRequest: { apiUrl: 'https://git.example.com/gitea/api/v1/' } }
            """;

    private static ForgeTarget plan(String agent) throws IOException, Rejection {
        ResolvedRun run = Runs.planner().validate(Runs.mainJob(GITEA_BELOW_A_PATH, agent, "{}"));
        return requireNonNull(run.delivery()).target();
    }

    @Test
    void aGiteaBelowAPathIsPlannedStoredAndReadBack() throws Exception {
        String apiUrl = "https://git.example.com/gitea/api/v1";

        ForgeTarget target = plan("{ targetRepo: null }");

        assertThat(target.forge()).isEqualTo(new ForgeRef("gitea", URI.create(apiUrl), new RepoName("acme", "app")));
        assertThat(target.toStatus()).isEqualTo(new SpawnerStatus.Repository(apiUrl, "acme/app", "T", null));
        assertThat(ForgeTarget.of(target.toStatus(), Map.of())).isEqualTo(target);
    }

    @Test
    void rejectsANestedTargetOnAForgeThatHasNone() {
        assertThatThrownBy(() -> plan("{ targetRepo: acme/platform/app }")).hasMessageContaining("owner/name");
    }

    @Test
    void rejectsAStoredPathThatItsForgeCannotHave() {
        SpawnerStatus.Repository stored =
                new SpawnerStatus.Repository("https://api.github.com", "acme/app/issues", "T", null);

        assertThatThrownBy(() -> ForgeTarget.of(stored, Map.of()))
                .isInstanceOf(Rejection.class)
                .hasMessageContaining("acme/app/issues");
    }
}
