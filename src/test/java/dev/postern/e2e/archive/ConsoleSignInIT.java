package dev.postern.e2e.archive;

import static dev.postern.archive.console.Chromium.awaitText;
import static dev.postern.archive.console.Chromium.follow;
import static dev.postern.archive.console.Chromium.press;
import static dev.postern.archive.console.Chromium.textOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import dev.postern.archive.console.Chromium;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Exclusive;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Signing in with a real Gitea, and the links that lead to the console from there. */
@Exclusive
class ConsoleSignInIT {
    private static final String CONSOLE = Cluster.archiveUrl();
    private static final String PASSWORD = "a made-up password 1A";

    @AutoClose
    private final Chromium chromium = new Chromium();

    @BeforeAll
    static void registerTheApplication() {
        JsonNode application = GiteaRepo.api(
                "POST",
                "user/applications/oauth2",
                Map.of(
                        "name",
                        "Postern",
                        "confidential_client",
                        true,
                        "redirect_uris",
                        List.of(CONSOLE + "/auth/callback")));
        Cluster.sh(
                "kubectl delete secret console --ignore-not-found; echo '%s' | kubectl create secret generic console --from-file clientSecret=/dev/stdin"
                        .formatted(application.path("client_secret").asText()));
        Cluster.installChart(
                "--set console.url=%s,console.oauth.clientId=%s,console.oauth.secretName=console,console.oauth.apiUrl=%s/api/v1"
                        .formatted(CONSOLE, application.path("client_id").asText(), GiteaRepo.URL));
    }

    @AfterAll
    static void restoreTheChart() {
        Cluster.installChart("");
    }

    @Test
    void aWriterGoesFromThePullRequestThroughGiteaToItsRunAndSeesNoOther() {
        Scenario own =
                Scenario.withScriptAgent("echo 'at work'; " + Scenario.COMMIT).withCheck("true");
        Scenario readable = Scenario.withScriptAgent(Scenario.COMMIT);
        List<AgentRun> runs = List.of(own.start(), readable.start());
        String user = own.name + "-reviewer";
        GiteaRepo.createUser(user, PASSWORD);
        own.repo.repoApi("PUT", "/collaborators/" + user, Map.of("permission", "write"));
        readable.repo.repoApi("PUT", "/collaborators/" + user, Map.of("permission", "read"));
        runs.forEach(run -> AgentRun.assertSucceeded(run.awaitEnd()));
        runs.forEach(AgentRun::awaitRecord);
        String address = CONSOLE + "/runs/ai-agents/" + own.name;
        JsonNode pull = own.repo.pulls().getFirst();
        assertThat(pull.path("body").asText()).contains("[See the run](" + address + ")");
        assertThat(own.repo
                        .repoApi("GET", "/statuses/" + pull.at("/head/sha").asText(), null)
                        .findValuesAsText("target_url"))
                .containsExactly(address);

        Page page = chromium.newPage();
        assertThat(page.navigate(address).status()).isEqualTo(401);
        follow(page, "Sign in with Gitea");
        page.fill("#user_name", user);
        page.fill("#password", PASSWORD);
        page.press("#password", "Enter");
        page.click("#authorize-app");
        page.waitForURL(address);

        assertThat(textOf(page))
                .contains(user, "Pull request opened", "at work", "+one")
                .doesNotContain("Retry", "Set-up");
        assertThat(page.navigate(CONSOLE + "/runs/ai-agents/" + readable.name).status())
                .isEqualTo(404);
        page.navigate(CONSOLE + "/spending");
        assertThat(textOf(page)).contains("Cost of 1 run");
        page.navigate(CONSOLE);
        assertThat(page.locator("tbody tr").allTextContents())
                .singleElement()
                .asString()
                .contains(own.name);

        // An open page of a session that has ended goes back to the sign-in.
        Page other = page.context().newPage();
        other.navigate(CONSOLE);
        press(other, "Sign out");
        awaitText(page, "Sign in with Gitea");
        chromium.closePages();
    }
}
