package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.kit.GitHttp;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubApps;
import dev.postern.protocol.plan.Policy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** When the credential that can push exists, and where it is sent. */
class PushCredentialTest extends CourierFixture {
    private static final GitHubApps.Grant READ = new GitHubApps.Grant(List.of("app"), Map.of("contents", "read"), true);

    @Test
    void anAppMintsToReadThenToWriteAndRevokesBoth() throws IOException {
        run.useApp();

        run.init();
        assertThat(github.apps().grants()).containsExactly(READ);

        run.agent(COMMIT);
        assertThat(run.deliver().url()).isNotNull();
        assertThat(github.apps().grants())
                .containsExactly(
                        READ,
                        new GitHubApps.Grant(
                                List.of("app"), Map.of("contents", "write", "pull_requests", "write"), true));
    }

    @Test
    void refusedWorkMintsNoWriteToken() throws IOException {
        run.useApp();

        assertFailedAndUntouched(run.run("put .github/ci.yml x; commit"), "refused");
        assertThat(github.apps().grants()).containsExactly(READ);
    }

    @Test
    void onlyAnAllowedWorkflowAsksForThatPermission() throws IOException {
        run.useApp();
        github.apps()
                .setInstallationPermissions(
                        Map.of("contents", "write", "pull_requests", "write", "workflows", "write"));
        run.policy = new Policy(null, null, List.of(), List.of(".github/"), List.of());

        run.run("put .github/workflows/ci.yml x; commit");

        assertThat(github.apps().grants().getLast().permissions()).containsEntry("workflows", "write");
    }

    @Test
    void aSubmoduleElsewhereGetsNoCredential() throws IOException {
        Path lib = github.createRepository("other/lib");
        try (Server elsewhere = new Server(new GitHttp(folder.resolve("forge")))) {
            addSubmodule(lib, elsewhere.url() + "/other/lib.git");

            assertThat(run.run("test -f lib/README.md; " + COMMIT).change().files())
                    .isEqualTo(1);
            assertThat(elsewhere.requests())
                    .isNotEmpty()
                    .allMatch(request -> request.header("Authorization").isEmpty());
        }
    }
}
