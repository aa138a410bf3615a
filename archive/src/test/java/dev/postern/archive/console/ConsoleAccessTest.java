package dev.postern.archive.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.postern.archive.OnEachDatabase;
import dev.postern.archive.TestArchive;
import dev.postern.archive.console.access.SignInSettings;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.common.net.NetworkSettings;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.kit.Server;
import dev.postern.protocol.archive.RunSummary;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Who gets which runs. The forge here answers as GitHub does. */
class ConsoleAccessTest extends OnEachDatabase {
    private static final List<String> PAGES = List.of(
            "/",
            "/runs?q=secret",
            "/runs/team/secret",
            "/runs/team/team-secret",
            "/runs/team/own?uid=team-secret",
            "/runs/team/team-secret/logs/agent",
            "/runs/team/team-secret/diff",
            "/runs/team/team-secret/check?round=1&name=test",
            "/campaigns",
            "/campaigns/team/node-24",
            "/campaigns/team/node-24/review",
            "/spending?by=repo",
            "/setup");

    private final HttpClient browser = HttpClient.newBuilder()
            .cookieHandler(new CookieManager())
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final List<Map<String, ?>> repos = new CopyOnWriteArrayList<>();
    private volatile int statusOfApi = 200;

    @AutoClose
    private final Server forge = new Server(this::answer);

    private SampleRuns samples;

    private Server.Response answer(Server.Request request) {
        return switch (request.uri().getPath()) {
            case "/login/oauth/authorize" ->
                Server.Response.redirect(
                        302,
                        archive.url() + "/auth/callback?code=right&state="
                                + request.query().get("state"));
            case "/login/oauth/access_token" ->
                Server.Response.json(
                        200,
                        request.text().contains("code=right") && request.text().contains("code_verifier=")
                                ? Map.of("access_token", "ghu_of_reviewer", "token_type", "bearer")
                                : Map.of("error", "bad_verification_code"));
            case "/api/v3/user" -> Server.Response.json(200, Map.of("login", "reviewer"));
            default ->
                Server.Response.json(
                        request.header("Authorization").endsWith("ghu_of_reviewer") ? statusOfApi : 401,
                        "1".equals(request.query().get("page")) ? repos : List.of());
        };
    }

    private void allowSignIn() throws IOException {
        samples = new SampleRuns(archive);
        archive.now = TestArchive.CREATED.plus(Duration.ofDays(40));
        archive.signIn = new SignInSettings(
                archive.url(),
                URI.create(forge.url() + "/api/v3"),
                null,
                "client",
                "the secret",
                60,
                NetworkSettings.DIRECT);
        archive.stop();
        archive.start();
    }

    private void addRepo(int id, String name, boolean canPush, Instant created) {
        repos.add(Map.of(
                "id", id, "full_name", name, "created_at", created.toString(), "permissions", Map.of("push", canPush)));
    }

    private RunSummary run(String name, String repo, String repoId) {
        return samples.run(name)
                .with()
                .task("task of " + name)
                .forge(forge.url() + "/api/v3")
                .repo(repo)
                .repoId(repoId)
                .costUsd(1)
                .build();
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return browser.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private HttpRequest.Builder at(String path) {
        return HttpRequest.newBuilder(archive.url().resolve(path));
    }

    private HttpResponse<String> signIn(String next, String code) throws IOException, InterruptedException {
        String atForge = send(at("/auth/sign-in?next=" + URLEncoder.encode(next, UTF_8)))
                .headers()
                .firstValue("Location")
                .orElseThrow();
        assertThat(atForge)
                .startsWith(forge.url() + "/login/oauth/authorize?")
                .contains("code_challenge_method=S256")
                .doesNotContain("secret");
        return send(at("/auth/callback?code=" + code + "&state=" + atForge.replaceFirst(".*state=([^&]+).*", "$1")));
    }

    private void storeSecretRun(String repo) throws IOException {
        samples.storeWholeRun(run("secret", repo, "99").withCampaign("node-24"), "WorkHeld", " classified");
        samples.storeObject("AgentCampaign", "node-24", "Stalled", "CanaryFailed", "classified", Map.of());
        samples.storeObject("AgentDefinition", "classified", "Ready", "Valid", "", Map.of());
        samples.storeObject("AgentBudget", "classified", "Ready", "Valid", "", Map.of());
        samples.storeObject(
                "AgentCampaignSlice",
                "node-24/0",
                "",
                "",
                "",
                Stream.of("own", "secret")
                        .map(agent -> CampaignRepo.notStarted(agent, agent.equals("own") ? "acme/app" : repo)
                                .with()
                                .step(CampaignRepo.Step.SUCCEEDED)
                                .run(new CampaignRepo.Run(agent, false, 0))
                                .held(
                                        agent.equals("own")
                                                ? null
                                                : new CampaignRepo.HeldChange(agent, SampleRuns.COMMIT, 1, 1, 1))
                                .build())
                        .toList());
    }

    @Test
    void nobodyGetsInByDefaultAndAReaderGetsOnlyTheirNamespace() throws Exception {
        samples = new SampleRuns(archive);
        archive.now = archive.now.plusSeconds(3600);
        storeSecretRun("acme/classified");

        for (String path : PAGES) {
            assertThat(send(at(path)).statusCode()).as(path).isEqualTo(401);
            assertThat(send(at(path).header(ArchiveHttp.TOKEN_HEADER, "team-secret-courier"))
                            .statusCode())
                    .as(path)
                    .isEqualTo(403);
            assertThat(send(at(path).header(
                                            ArchiveHttp.TOKEN_HEADER,
                                            archive.reader("other").token()))
                            .body())
                    .as(path)
                    .doesNotContain("classified");
            HttpResponse<String> own = send(at(path).header(
                            ArchiveHttp.TOKEN_HEADER, archive.reader("team").token()));
            assertThat(own.body()).as(path).contains(path.equals("/campaigns") ? "node-24" : "classified");
            assertThat(own.headers().firstValue("Content-Security-Policy"))
                    .get()
                    .asString()
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
        }
    }

    @Test
    void aUserOfTheForgeGetsOnlyTheRunsWhoseRepositoriesTheyCanAllWriteTo() throws Exception {
        allowSignIn();
        addRepo(7, "Acme/Renamed", true, TestArchive.CREATED);
        addRepo(8, "acme/lib", true, TestArchive.CREATED);
        addRepo(9, "acme/readable", false, TestArchive.CREATED);
        addRepo(10, "acme/classified", true, archive.now);
        samples.submit(run("own", "acme/app", "7").withCampaign("node-24").withBranch("b"), "acme/lib");
        samples.submit(run("not-cloned-yet", "acme/lib", ""));
        storeSecretRun("acme/classified");
        samples.submit(run("classified-1", "acme/readable", "9"));
        samples.submit(run("classified-2", "acme/app", "7").withBranch("b"), "acme/readable");
        samples.submit(run("classified-3", "acme/app", "7"), "acme/classified");
        samples.submit(run("classified-4", "acme/app", "7").withForge("https://other.example/api/v3"));

        assertThat(signIn("/runs/team/own", "right").headers().firstValue("Location"))
                .contains("/runs/team/own");

        for (String path : PAGES) {
            assertThat(send(at(path)).body()).as(path).doesNotContain("classified");
        }
        assertThat(send(at("/runs/team/own")).body()).contains("task of own").doesNotContain("classified", "Cancel");
        assertThat(send(at("/runs")).body()).contains("task of own", "task of not-cloned-yet");
        assertThat(send(at("/spending")).body()).contains("Cost of 2 runs", "$2.00");
        assertThat(send(at("/campaigns/team/node-24")).body()).contains("0 of 1 merged");
        assertThat(send(at("/api/v1/runs")).statusCode()).isEqualTo(403);
    }

    @Test
    void accessEndsWithThePermissionTheTokenTheSessionOrASignOut() throws Exception {
        allowSignIn();
        addRepo(7, "acme/app", true, TestArchive.CREATED);
        samples.submit(run("own", "acme/app", "7"));
        signIn("/", "right");
        archive.stop();
        archive.start();
        assertThat(statusAfter(1)).isEqualTo(200);

        repos.clear();
        assertThat(statusAfter(2)).isEqualTo(404);
        addRepo(7, "acme/app", true, TestArchive.CREATED);
        statusOfApi = 500;
        assertThat(statusAfter(3)).isEqualTo(502);
        statusOfApi = 200;
        assertThat(statusAfter(50)).isEqualTo(200);
        assertThat(statusAfter(5)).isEqualTo(401);

        signIn("/", "right");
        statusOfApi = 401;
        assertThat(statusAfter(3)).isEqualTo(401);

        statusOfApi = 200;
        String cookie = signIn("/", "right").headers().allValues("Set-Cookie").getLast();
        assertThat(cookie).contains("HttpOnly", "SameSite=Lax").doesNotContain("ghu_");
        assertThat(send(at("/auth/sign-out")
                                .header("Origin", "https://evil.example")
                                .POST(HttpRequest.BodyPublishers.noBody()))
                        .statusCode())
                .isEqualTo(403);
        assertThat(statusAfter(0)).isEqualTo(200);
        send(at("/auth/sign-out").header("Origin", archive.url().toString()).POST(HttpRequest.BodyPublishers.noBody()));
        assertThat(send(at("/runs").header("Cookie", cookie.split(";")[0])).statusCode())
                .isEqualTo(401);
    }

    private int statusAfter(int minutes) throws IOException, InterruptedException {
        archive.now = archive.now.plus(Duration.ofMinutes(minutes));
        return send(at("/runs/team/own")).statusCode();
    }

    @Test
    void anOpenPageGoesBackToTheSignInWhenItsSessionExpires() throws Exception {
        allowSignIn();
        addRepo(7, "acme/app", true, TestArchive.CREATED);
        samples.submit(run("own", "acme/app", "7"));
        try (Chromium chromium = new Chromium()) {
            Page page = chromium.newPage();
            page.navigate(archive.url() + "/runs");
            Chromium.follow(page, "Sign in with GitHub");
            Chromium.awaitText(page, "task of own");

            archive.now = archive.now.plus(Duration.ofMinutes(61));

            Chromium.awaitText(page, "Sign in with GitHub");
            assertThat(Chromium.textOf(page)).doesNotContain("task of own");
        }
    }

    @Test
    void aSignInNeedsItsOwnStateAndLeadsToNoOtherSite() throws Exception {
        allowSignIn();

        assertThat(send(at("/auth/callback?code=right&state=forged")).body())
                .contains("was not started in this browser");
        assertThat(signIn("/", "wrong").body()).contains("GitHub refused the sign-in: bad_verification_code");
        assertThat(send(at("/runs")).statusCode()).isEqualTo(401);
        for (String next : List.of("//evil.example", "/\\evil.example", "https://evil.example", "/\t/evil.example")) {
            assertThat(signIn(next, "right").headers().firstValue("Location"))
                    .as(next)
                    .contains("/");
        }
    }
}
