package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import dev.postern.kit.GitHttp;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubApps;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.remote.CredentialSource;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which credential exists when, and where it goes. */
class CredentialScopeTest extends InitFixture {

    @Test
    void withoutDeliveryTheAgentGetsATokenOfItsOwnAndNeverTheKey() throws IOException {
        run.useApp();
        run.branches = null;

        run.init();
        run.agent(COMMIT + "; git push -q");

        assertThat(github.apps().grants()).map(GitHubApps.Grant::revoked).containsExactly(true, false);
        assertThat(run.initResult().tokens())
                .containsEntry("GH_TOKEN", github.apps().tokens().getLast());
        assertThat(run.agent("grep -rl 'PRIVATE KEY' .. " + run.paths.stage() + " || true"))
                .isEmpty();
    }

    @Test
    void anInvalidAppKeyIsNamed() throws IOException {
        run.useApp();
        Files.writeString(run.paths.secrets().resolve("APP_KEY"), "not a key");

        assertThat(run.init().reason())
                .isEqualTo(
                        "the key APP_KEY of agent-secrets is not an RSA private key in PEM format: store the .pem file that GitHub generated for the App");
    }

    @Test
    void aSubmoduleOnTheSameServerGetsACredentialOnlyIfItIsARepoOfTheRecipe() throws IOException {
        addSubmodule(github.createRepository("acme/app-lib"), "../app-lib.git");
        assertThat(run.init().reason()).contains("could not read Username", "add it to the recipe's resources.repos");
        assertThat(github.requests())
                .filteredOn(request -> request.uri().getPath().contains("app-lib"))
                .isNotEmpty()
                .allMatch(request -> request.header("Authorization").isEmpty());

        run = newRun();
        run.submodules = true;
        run.otherClones = List.of(new InitPlan.Clone(
                run.remote(github.cloneUrl("acme/app-lib")), "lib", null, 1, false, null, List.of()));
        assertThat(run.init().reason()).isNull();
        assertThat(run.agent("cat lib/README.md; grep -rli authorization .. || true"))
                .isEqualTo("# App");
    }

    @Test
    void aBrokerThatKnowsOnlyTheFirstRepoLeavesAPublicOneAnonymous() throws IOException {
        github.createRepository("acme/docs");
        github.intercept((request, next) -> request.uri().getPath().contains("docs")
                ? new GitHttp(folder.resolve("forge")).handle(request)
                : next.handle(request));
        Server.Response minted =
                Server.Response.json(200, Map.of("username", "x-access-token", "password", GitHubStandIn.TOKEN));
        try (Server broker = new Server(
                request -> request.text().contains("acme/app") ? minted : Server.Response.json(403, Map.of()))) {
            run.credential = new CredentialSource.Broker(URI.create(broker.url()), "run-credential");
            run.otherClones = List.of(new InitPlan.Clone(
                    run.remote(github.cloneUrl("acme/docs")), "docs", null, null, false, null, List.of()));

            assertThat(run.init().reason()).isNull();
        }
    }

    @Test
    void aReadOnlyAppCanRunARecipeWithoutDelivery() throws IOException {
        run.useApp();
        run.branches = null;
        github.apps().setInstallationPermissions(Map.of("contents", "read"));

        assertThat(run.init().reason()).isNull();

        assertThat(github.apps().grants()).map(GitHubApps.Grant::permissions).containsOnly(Map.of("contents", "read"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"git@127.0.0.1:acme/lib.git", "ssh://git@127.0.0.1:2222/acme/lib"})
    void submodulesWithSshAddressesAreClonedOverHttpAtEveryLevel(String address) throws IOException {
        Path inner = github.createRepository("acme/inner");
        Path lib = github.createRepository("acme/lib");
        Command.sh(Files.createTempDirectory(folder, "lib"), """
git clone -q %s .; git config -f .gitmodules 'submodule.a b.path' 'in ner'
git config -f .gitmodules 'submodule.a b.url' git@127.0.0.1:acme/inner.git; git add -A
git update-index --add --cacheinfo "160000,$(git -C %s rev-parse main),in ner"; git commit -qm Inner; git push -q""".formatted(lib, inner));
        addSubmodule(lib, address);
        run.otherClones = Stream.of("lib", "inner")
                .map(name -> new InitPlan.Clone(
                        run.remote(github.cloneUrl("acme/" + name)), name, null, 1, false, null, List.of()))
                .toList();

        assertThat(run.init().reason()).isNull();

        assertThat(run.agent("cat 'lib/in ner/README.md'; git status --short")).isEqualTo("# App");
    }
}
