package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.text.Json;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.protocol.message.CloneReport;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The problems that init detects before the model is called, and the cases that it must accept. */
class PreflightTest extends InitFixture {
    private static final String UNKNOWN_COMMIT = "1".repeat(40);

    private void assertInitFails(String... reason) throws IOException {
        assertThat(run.init().reason()).contains(reason);
        assertThat(github.requests())
                .filteredOn(request -> request.uri().getPath().matches("/api/v3/repos/.*|.*receive-pack"))
                .allMatch(request -> request.method().equals("GET"));
    }

    @ParameterizedTest
    @CsvSource({
        "acme/app, archived, true, acme/app is archived",
        "bot/app, archived, true, bot/app is archived",
        "acme/app, has_pull_requests, false, pull requests are switched off in acme/app"
    })
    void findsARepositoryThatIsArchivedOrHasNoPullRequests(String repo, String field, boolean value, String reason)
            throws IOException {
        useFork();
        github.repositories().set(repo, field, value);

        assertInitFails(reason);
    }

    @ParameterizedTest
    @CsvSource({"404, HTTP 404", "401, HTTP 401", "200, did not answer as a forge's API"})
    void findsAWrongApiUrl(int status, String reason) throws IOException {
        try (Server web = new Server(_ -> Server.Response.text(status, "text/html", "<html>"))) {
            run.apiUrl = web.url() + "/api/v1";

            assertInitFails(reason, "apiUrl (" + run.apiUrl + ")");
        }
    }

    @Test
    void anApiServerThatRefusesConnectionsFailsAtTheRetryTimeout() throws IOException {
        try (Server stopped = new Server(_ -> Server.Response.json(200, List.of()))) {
            run.apiUrl = stopped.url();
        }
        run.timeoutSeconds = 1;

        assertInitFails("ConnectException", "apiUrl (" + run.apiUrl + ")");
    }

    @Test
    void findsATargetThatIsMissingOrUnrelated() throws IOException {
        run.target = new RepoName("acme", "other");
        assertInitFails("acme/other: HTTP 404", "targetRepo");

        github.createRepository("acme/other");
        run = newRun();
        run.target = new RepoName("acme", "other");
        assertInitFails("acme/app is not a fork of acme/other");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsThatAnotherRepositoryNowHasTheEarlierRunsName(boolean redelivery) throws IOException {
        run.redelivery = redelivery;
        assertThat(run.init().reason()).isNull();
        String id = Json.read(run.paths.terminationMessage(), CloneReport.class).repositoryId();

        run = newRun();
        run.redelivery = redelivery;
        run.repositoryId = id;
        assertThat(run.init().reason()).isNull();

        run = newRun();
        run.redelivery = redelivery;
        run.repositoryId = id + "0";
        run.ref = UNKNOWN_COMMIT;
        interceptOnce(
                request -> request.uri().getPath().equals("/api/v3/repos/acme/app"),
                (_, _) -> Server.Response.json(502, List.of()));
        assertInitFails("acme/app is not the repository of the earlier run", "set targetRepo");
    }

    @Test
    void findsThatTheRepositoryLacksTheCommitThatKeptWorkBuildsOn() throws IOException {
        run.redelivery = true;
        run.ref = UNKNOWN_COMMIT;

        assertInitFails("lacks the commit that the kept work builds on", UNKNOWN_COMMIT);
    }

    @Test
    void findsABaseThatOnlyTheForkHas() throws IOException {
        onOrigin("git branch release/1 main");
        useFork();
        run.branches = new Branches("agent/run", "release/1");
        assertThat(run.init().reason()).isNull();

        onOrigin("git branch -D release/1");
        run = newRun();
        run.url = github.cloneUrl("bot/app");
        run.branches = new Branches("agent/run", "release/1");
        assertInitFails("the base branch release/1 was not found in acme/app");
    }

    @Test
    void findsAGitServerThatRejectsPushes() throws IOException {
        onOrigin("git config http.receivepack false");

        assertInitFails("the credential may not push to " + run.url, "HTTP 403");
    }

    @Test
    void findsASha256Repository() throws IOException {
        Command.sh(folder, """
                git init -q --object-format=sha256 -b main new; git -C new commit -q --allow-empty -m Start
                git clone -q --bare new forge/acme/new.git""");
        run.url = github.cloneUrl("acme/new");
        run.target = new RepoName("acme", "new");

        assertInitFails("SHA-256");
    }

    @ParameterizedTest
    @CsvSource({"read, write, contents=write", "write, read, pull_requests=write"})
    void findsAnAppThatLacksAPermissionWithoutMintingIt(String contents, String pulls, String lacking)
            throws IOException {
        run.useApp();
        github.apps().setInstallationPermissions(Map.of("contents", contents, "pull_requests", pulls));

        assertInitFails("lacks the permissions {" + lacking + "} on acme/app");
        assertThat(github.apps().grants())
                .allMatch(grant -> grant.revoked() && !grant.permissions().containsValue("write"));
    }

    @ParameterizedTest
    @CsvSource({
        "creation, never, false, true",
        "creation, always, false, false",
        "creation, never, true, false",
        "update, never, false, false",
        "update, exempt, true, false",
        "pull_request, pull_requests_only, true, true",
        "non_fast_forward, never, true, false"
    })
    void aRulesetFailsTheRunOnlyIfItIsSureToRefuse(String rule, String bypass, boolean exists, boolean fails)
            throws IOException {
        github.repositories().addRuleset("acme/app", "agent/", rule, bypass);
        onOrigin(exists ? "git branch agent/run main" : "true");

        assertThat(run.init().reason())
                .isEqualTo(
                        fails
                                ? "agent/run is a protected branch: the rule " + rule
                                        + " of acme/app does not let the credential push to it; choose another branch name, or change the rule"
                                : null);
    }

    @Test
    void aRuleThatRequiresSignaturesOrAnotherNameFailsTheRun() throws IOException {
        github.repositories().requireBranchPrefix("acme/app", "agent/");
        assertThat(run.init().reason()).isNull();

        github.repositories().addRuleset("acme/app", "agent/", "required_signatures", "never");
        run = newRun();
        assertInitFails("requires signed commits");

        run = newRun();
        run.branches = new Branches("other/run", "main");
        assertInitFails("the rule branch_name_pattern");
    }

    @Test
    void theChecksRunWhileTheCloneDoes() throws IOException {
        CountDownLatch underWay = new CountDownLatch(5);
        Set<String> met = ConcurrentHashMap.newKeySet();
        github.intercept((request, next) -> {
            if (request.uri().toString().matches("/api/.*|.*receive-pack")
                    || request.body().contains("command=fetch")) {
                underWay.countDown();
                await().atMost(Duration.ofSeconds(15)).until(() -> underWay.getCount() == 0);
                met.add(request.uri().getPath());
            }
            return next.handle(request);
        });

        assertThat(run.init().reason()).isNull();
        assertThat(met).hasSize(5);
    }
}
