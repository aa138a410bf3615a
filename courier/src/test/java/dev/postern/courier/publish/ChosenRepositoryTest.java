package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubApps;
import dev.postern.kit.github.GitHubPulls;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Init and the courier, for a recipe that serves many repositories. */
class ChosenRepositoryTest extends CourierFixture {
    @BeforeEach
    void followTheDefaultBranch() throws IOException {
        run.branches = new Branches("agent/run", Branches.DEFAULT_BRANCH);
        inFreshClone("put only-on-trunk x; commit; git push -q origin HEAD:refs/heads/release/trunk");
        onOrigin("git symbolic-ref HEAD refs/heads/release/trunk");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theRunStartsFromTheDefaultBranchAndOpensItsPullRequestThere(boolean withApp) throws IOException {
        if (withApp) {
            run.useApp();
            run.depth = 1;
        }

        assertThat(run.run(COMMIT).reason()).isNull();

        assertThat(github.pulls().all()).map(GitHubPulls.Pull::base).containsExactly("release/trunk");
        assertThat(onOrigin("git rev-parse agent/run~")).isEqualTo(onOrigin("git rev-parse release/trunk"));
        assertThat(github.apps().grants())
                .hasSize(withApp ? 2 : 0)
                .allMatch(grant -> grant.repositories().equals(List.of("app")));
    }

    @Test
    void anAppsTokensReachOnlyTheChosenRepository() throws IOException {
        github.createRepository("acme/chosen");
        run.useApp();
        run.allow = List.of("acme/*");
        run.url = github.cloneUrl("acme/chosen");
        run.target = new RepoName("acme", "chosen");

        assertThat(run.run(COMMIT).url()).endsWith("/acme/chosen/pull/1");

        assertThat(github.apps().grants()).map(GitHubApps.Grant::repositories).containsOnly(List.of("chosen"));
    }

    @Test
    void throughAForkItIsTheDefaultBranchOfTheTarget() throws IOException {
        useFork();
        onOrigin("git symbolic-ref HEAD refs/heads/main");

        assertThat(run.run(COMMIT).reason()).isNull();

        assertThat(github.pulls().all()).map(GitHubPulls.Pull::base).containsExactly("main");
    }

    @Test
    void theDefaultBranchIsNeverPushedTo() throws IOException {
        run.branches = run.branches.withHead("release/trunk");

        assertThat(run.init().reason()).contains("release/trunk is the repository's default branch");
    }

    @Test
    void anEmptyRepositoryIsNamedAsTheCause() throws IOException {
        onOrigin("git update-ref -d refs/heads/main; git update-ref -d refs/heads/release/trunk");

        assertThat(run.init().reason()).contains("acme/app.git is empty");
    }

    @Test
    void aFormerNameOfAnAllowedRepositoryIsFollowed() throws IOException {
        useFormerName();
        run.allow = List.of("acme/*");

        assertThat(run.run(COMMIT).url()).endsWith("/acme/app/pull/1");
    }

    @Test
    void aFormerNameOfAnotherRepositoryIsRefusedBeforeTheClone() throws IOException {
        useFormerName();
        run.allow = List.of("acme/o*");

        assertThat(run.init().reason()).contains("acme/old has moved to", "does not allow");
        assertThat(run.paths.workspace()).isEmptyDirectory();
    }

    @Test
    void theSameHoldsForARunWithoutACredential() throws IOException {
        run.url = github.cloneUrl("acme/old");
        run.allow = List.of("acme/o*");
        // The stand-in would ask for a credential.
        github.intercept((request, _) -> request.uri().getPath().contains("acme/old")
                ? Server.Response.redirect(301, request.uri().toString().replace("acme/old", "acme/app"))
                : Server.Response.json(200, Map.of()));
        run.branches = null;
        run.credential = null;

        assertThat(run.init().reason()).contains("acme/old has moved to acme/app");
    }

    @Test
    void theSameHoldsForTheTargetOfAFork() throws IOException {
        useFormerName();
        run.allow = List.of("acme/o*");
        useFork();

        assertThat(run.init().reason()).contains("acme/old has moved to acme/app");
    }
}
