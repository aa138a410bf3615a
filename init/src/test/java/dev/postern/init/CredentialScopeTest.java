package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import dev.postern.kit.GitHttp;
import dev.postern.kit.GitHubApps;
import dev.postern.kit.GitHubStandIn;
import dev.postern.kit.Server;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.Policy;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which credential exists when, and where it goes. */
class CredentialScopeTest extends ForgeFixture {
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
        run.policy = new Policy(null, null, List.of(), List.of(".github/"), List.of());

        run.run("put .github/workflows/ci.yml x; commit");

        assertThat(github.apps().grants().getLast().permissions()).containsEntry("workflows", "write");
    }

    @Test
    void withoutDeliveryTheAgentGetsATokenOfItsOwnAndNeverTheKey() throws IOException {
        run.useApp();
        run.branches = null;

        run.init();
        run.agent(COMMIT + "; git push -q");

        assertThat(github.apps().grants()).map(GitHubApps.Grant::revoked).containsExactly(true, false);
        assertThat(run.handover().tokens())
                .containsEntry("GH_TOKEN", github.apps().tokens().getLast());
        assertThat(run.agent("grep -rl 'PRIVATE KEY' .. " + run.paths.stage() + " || true"))
                .isEmpty();
    }

    @Test
    void aKeyThatIsNoKeyIsNamed() throws IOException {
        run.useApp();
        Files.writeString(run.paths.secrets().resolve("APP_KEY"), "not a key");

        assertThat(run.init().reason()).isEqualTo("the key APP_KEY of agent-secrets is not an RSA private key in PEM");
    }

    private void addSubmodule(Path repository, String url) throws IOException {
        person("git config -f .gitmodules submodule.lib.path lib; git config -f .gitmodules submodule.lib.url " + url
                + "; put .lfsconfig \"[lfs] url = " + url + "\"; git add -A;"
                + " git update-index --add --cacheinfo 160000," + Command.sh(repository, "git rev-parse main")
                + ",lib; git commit -qm Lib; git push -q");
        run.submodules = true;
    }

    @Test
    void aSubmoduleElsewhereGetsNoCredential() throws IOException {
        Path lib = github.create("other/lib");
        try (Server elsewhere = new Server(new GitHttp(folder.resolve("forge")))) {
            addSubmodule(lib, elsewhere.url() + "/other/lib.git");

            assertThat(run.run("test -f lib/README.md; " + COMMIT).change().files())
                    .isEqualTo(1);
            assertThat(elsewhere.calls())
                    .isNotEmpty()
                    .allMatch(call -> call.header("Authorization").isEmpty());
        }
    }

    @Test
    void aSubmoduleOnTheSameServerGetsACredentialOnlyIfItIsARepoOfTheRecipe() throws IOException {
        addSubmodule(github.create("acme/app-lib"), "../app-lib.git");
        assertThat(run.init().reason()).contains("could not read Username");
        assertThat(github.calls())
                .filteredOn(call -> call.uri().getPath().contains("app-lib"))
                .isNotEmpty()
                .allMatch(call -> call.header("Authorization").isEmpty());

        run = newRun();
        run.submodules = true;
        run.otherClones =
                List.of(new InitPlan.Clone(run.remote(github.cloneUrl("acme/app-lib")), "lib", null, 1, false, null));
        assertThat(run.init().reason()).isNull();
        assertThat(run.agent("cat lib/README.md; grep -rli authorization .. || true"))
                .isEqualTo("# App");
    }

    @Test
    void aBrokerThatKnowsOnlyTheFirstRepoLeavesAPublicOneAnonymous() throws IOException {
        github.create("acme/docs");
        github.intercept((call, next) -> call.uri().getPath().contains("docs")
                ? new GitHttp(folder.resolve("forge")).answer(call)
                : next.answer(call));
        Server.Answer minted =
                Server.Answer.json(200, Map.of("username", "x-access-token", "password", GitHubStandIn.TOKEN));
        try (Server broker =
                new Server(call -> call.text().contains("acme/app") ? minted : Server.Answer.json(403, Map.of()))) {
            run.credential = new CredentialSource.Broker(URI.create(broker.url()), "run-credential");
            run.otherClones = List.of(
                    new InitPlan.Clone(run.remote(github.cloneUrl("acme/docs")), "docs", null, null, false, null));

            assertThat(run.init().reason()).isNull();
        }
    }
}
