package dev.postern.forge.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.forge.Forge;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.RepositoryNotFound;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubPulls;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitHubForgeTest {
    private static final RepoName APP = new RepoName("acme", "app");
    private static final HeadAndBase OURS = new HeadAndBase(APP, APP, new Branches("agent/a+b#c", "main"));
    private static final PullRequestContent CONTENT = new PullRequestContent("Fix \"it\"\n😀", "Body", true);

    @AutoClose
    private GitHubStandIn github;

    @BeforeEach
    void start(@TempDir Path root) {
        github = new GitHubStandIn(root, "127.0.0.1");
        github.createRepository("acme/app");
    }

    private Forge forge(String token) throws RunFailure {
        return new GitHub()
                .forge(
                        new ForgeHttpClient(NetworkSettings.DIRECT),
                        new ForgeRef("github", URI.create(github.apiUrl()), APP),
                        new Credential("x-access-token", token));
    }

    private Forge forge() throws RunFailure {
        return forge(GitHubStandIn.TOKEN);
    }

    @Test
    void aWrongApiAddressIsNamedAlongWithHowItWasRead() throws RunFailure {
        try (Server gitea = new Server(_ -> Server.Response.text(404, "text/plain", "Not found."))) {
            Forge forge = new GitHub()
                    .forge(
                            new ForgeHttpClient(NetworkSettings.DIRECT),
                            new ForgeRef("github", URI.create(gitea.url()), APP),
                            new Credential("user", "token"));

            assertThatThrownBy(() -> forge.findOpen(OURS))
                    .hasMessageContainingAll(
                            "HTTP 404 Not found; check",
                            "apiUrl (" + gitea.url(),
                            "treated as GitHub's API",
                            "/api/v1");
        }
    }

    @Test
    void opensADraft() throws RunFailure {
        String url = forge().open(OURS, CONTENT).url();

        assertThat(github.pulls().all())
                .containsExactly(new GitHubPulls.Pull(
                        1, url, "acme/app", "acme/app", "agent/a+b#c", "main", CONTENT.title(), "Body", true));
    }

    @Test
    void returnsTheOpenPullRequestWithTheSameHeadAndBase() throws RunFailure {
        github.pulls().add("acme/app", "acme/app", "other", "main");
        github.pulls().add("acme/app", "acme/app", "agent/a+b#c", "release");
        github.pulls().add("acme/app", "acme/fork", "agent/a+b#c", "main");
        assertThat(forge().findOpen(OURS)).isEmpty();
        GitHubPulls.Pull ours = github.pulls().add("acme/app", "acme/app", "agent/a+b#c", "main");

        assertThat(forge().open(OURS, CONTENT).url()).isEqualTo(ours.url());
        assertThat(github.pulls().all()).hasSize(4);
    }

    @Test
    void opensFromAFork() throws RunFailure {
        HeadAndBase fromFork = new HeadAndBase(new RepoName("bot", "app-fork"), APP, new Branches("agent/a", "main"));

        String url = forge().open(fromFork, CONTENT).url();

        assertThat(github.requests().getFirst().json().path("head").asText()).isEqualTo("bot:agent/a");
        assertThat(forge().findOpen(fromFork)).map(Forge.PullRequest::url).contains(url);
    }

    @Test
    void quotesTheServersError() {
        assertThatThrownBy(() -> forge("wrong").open(OURS, CONTENT))
                .hasMessage("could not open a pull request on acme/app: HTTP 401 Bad credentials");

        github.intercept((_, _) -> Server.Response.json(
                422, Map.of("message", "Draft pull requests are not supported in this repository.")));
        assertThatThrownBy(() -> forge().open(OURS, CONTENT))
                .hasMessageContaining("HTTP 422 Draft pull requests are not supported");
    }

    @Test
    void pointsAtApiUrlWhenItServesAWebPage() {
        github.intercept((_, _) -> Server.Response.text(200, "text/html", "<html>"));

        assertThatThrownBy(() -> forge().findOpen(OURS)).hasMessageContaining("check delivery.pullRequest.apiUrl");
    }

    @Test
    void followsARenamedRepository() throws RunFailure {
        github.createRepository("acme/renamed");
        github.intercept((request, next) -> request.uri().getPath().contains("acme/app")
                ? Server.Response.redirect(
                        request.method().equals("GET") ? 301 : 307,
                        request.uri().toString().replace("acme/app", "acme/renamed"))
                : next.handle(request));

        String url = forge().open(OURS, CONTENT).url();

        assertThat(url).endsWith("/acme/renamed/pull/1");
        assertThat(forge().findOpen(OURS)).map(Forge.PullRequest::url).contains(url);
    }

    @Test
    void neverFollowsToAnotherOrigin() {
        try (Server elsewhere = new Server(_ -> Server.Response.json(200, List.of()))) {
            github.intercept((_, _) -> Server.Response.redirect(307, elsewhere.url()));

            assertThatThrownBy(() -> forge().open(OURS, CONTENT)).hasMessageContaining("another origin");
            assertThat(elsewhere.requests()).isEmpty();
        }
    }

    @Test
    void aMissingListIsBlamedOnTheRepositoryOnlyIfThatIsMissingToo() {
        Server.Response missing = Server.Response.json(404, Map.of("message", "Not Found"));
        github.intercept(
                (request, next) -> request.uri().getPath().endsWith("/pulls") ? missing : next.handle(request));
        assertThatThrownBy(() -> forge().findOpen(OURS))
                .isNotInstanceOf(RepositoryNotFound.class)
                .hasMessageEndingWith("HTTP 404 Not Found");

        github.intercept((_, _) -> missing);
        assertThatThrownBy(() -> forge().findOpen(OURS)).isInstanceOf(RepositoryNotFound.class);
    }
}
