package dev.postern.e2e.archive;

import static dev.postern.archive.console.Chromium.awaitText;
import static dev.postern.archive.console.Chromium.follow;
import static dev.postern.archive.console.Chromium.press;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FormData;
import com.microsoft.playwright.options.RequestOptions;
import dev.postern.archive.console.Chromium;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.CampaignFixture;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.ConsoleProcess;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.GiteaOrganization;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The console through the kubectl plugin, in a browser. */
@Execution(ExecutionMode.SAME_THREAD)
class ConsoleIT {
    @AutoClose
    private static Chromium chromium;

    private Page page;

    @BeforeAll
    static void startBrowser() {
        chromium = new Chromium();
    }

    @BeforeEach
    void openPage() {
        page = chromium.newPage();
        page.setDefaultTimeout(120_000);
    }

    @AfterEach
    void closePage() {
        chromium.closePages();
    }

    @Test
    void aRunIsFollowedCancelledRedeliveredAndRetriedByItsButtons() throws IOException {
        Scenario scenario = Scenario.withScriptAgent(
                        "echo '<b>one</b>' > a.txt; git add -A; git commit -qm 'Add a'; sleep 1; echo 'has committed'; sleep 600")
                .withCheck("echo 'all is well'");
        scenario.start();
        try (ConsoleProcess console = ConsoleProcess.start(scenario.name)) {
            page.navigate(console.link());
            page.locator(".log").getByText("has committed").waitFor();

            press(page, "Cancel");
            page.locator(".outcome").getByText("Cancelled").first().waitFor();
            awaitText(page, "Kept, and not pushed");
            press(page, "Redeliver");

            awaitText(page, "Pull request opened");
            awaitText(page, "+<b>one</b>");
            page.locator("#checks summary").click();
            awaitText(page, "all is well");
            assertThat(page.locator(".timeline").textContent())
                    .containsSubsequence("Queue", "Start the pod", "Policy", "Check", "Push: done");
            assertThat(page.locator(".outcome a").getAttribute("href"))
                    .isEqualTo(scenario.repo.pulls().getFirst().path("html_url").asText());

            page.locator("#details .lines")
                    .getByText(scenario.name, new Locator.GetByTextOptions().setExact(true))
                    .click();
            press(page, "Retry");
            awaitText(page, "Started the run");
            AgentRun again = new AgentRun(page.url().replaceFirst(".*/", ""));
            again.cancel();
            assertThat(Cluster.sh("kubectl get agent " + again.name() + " --output yaml"))
                    .contains("started-by: ");
        }
    }

    @Test
    @Extended
    void heldChangesAreReadAndApprovedOneAfterAnotherAndAFailureIsRetried() throws IOException {
        GiteaOrganization org = GiteaOrganization.create();
        GiteaRepo second = org.createRepo("second", "trunk");
        org.createRepo("third", "main");
        Scenario scenario = org.scenarioForAll(
                "case $AGENT_NAME in *-2) exit ;; *third*) exit 1 ;; esac; echo \"by $AGENT_NAME\" > a.txt; git add -A; git commit -qm Work");
        scenario.createRecipeAndStation();
        CampaignFixture campaign = CampaignFixture.create(
                scenario, "{ repos: { owner: %s }, approval: Manual, canary: 0 }".formatted(org.name()));
        try (ConsoleProcess console = ConsoleProcess.start()) {
            page.navigate(console.link());
            follow(page, "Set-up");
            awaitText(page, scenario.name);
            follow(page, "Campaigns");
            page.getByText(scenario.name, new Page.GetByTextOptions().setExact(true))
                    .first()
                    .click();
            awaitText(page, "Agent failed");
            press(page, "Retry the failed");
            awaitText(page, "retrying " + org.name() + "/third");

            follow(page, "Review 2 held changes");
            awaitText(page, "+by " + scenario.name + "-app-");
            press(page, "Approve");
            awaitText(page, "+by " + scenario.name + "-second-");
            press(page, "Approve");
            follow(page, "Back to " + scenario.name);

            awaitText(page, "2 open");
            awaitText(page, "1 unchanged");
            assertThat(List.of(org.repo().pulls(), second.pulls())).allMatch(pulls -> pulls.size() == 1);
        } finally {
            campaign.delete();
        }
    }

    @Test
    void onlyTheSignedInBrowserActsAndOnlyWithTheUsersRights(@TempDir Path folder) throws IOException {
        Scenario scenario = Scenario.withoutRepo().withScript("true").patchPod("{ nodeSelector: { absent: node } }");
        AgentRun run = scenario.start();
        Path kubeconfig = folder.resolve("kubeconfig");
        Cluster.sh("""
        kubectl create serviceaccount %1$s
        kubectl create rolebinding %1$s --role postern-reader --serviceaccount ai-agents:%1$s
        token=$(kubectl create token %1$s)
        cp "$KUBECONFIG" %2$s; export KUBECONFIG=%2$s
        kubectl config set-credentials reader --token "$token"; kubectl config set-context --current --user reader
        """.formatted(scenario.name, kubeconfig));
        try (ConsoleProcess reader = ConsoleProcess.start(scenario.name, "--kubeconfig", kubeconfig.toString());
                ConsoleProcess admin = ConsoleProcess.start(scenario.name)) {
            assertThat(page.navigate(admin.origin() + "/runs").status()).isEqualTo(401);
            assertThat(page.navigate(Cluster.archiveUrl() + "/runs/ai-agents/" + scenario.name)
                            .status())
                    .isEqualTo(401);

            page.navigate(reader.link());
            awaitText(page, "Pod not scheduled");
            press(page, "Cancel");
            assertThat(page.locator(".notice.bad").textContent()).contains("forbidden");

            page.navigate(admin.link());
            String cancel = admin.origin() + "/runs/ai-agents/" + scenario.name + "/cancel";
            FormData form =
                    FormData.create().set("uid", page.locator("[name=uid]").inputValue());
            assertThat(page.request()
                            .post(cancel, RequestOptions.create().setForm(form).setHeader("Origin", reader.origin()))
                            .status())
                    .isEqualTo(403);
            assertThat(page.request()
                            .post(
                                    cancel,
                                    RequestOptions.create()
                                            .setForm(FormData.create().set("uid", "earlier"))
                                            .setHeader("Origin", admin.origin()))
                            .text())
                    .contains("now belongs to another run");
            assertThat(page.request().get(admin.origin() + "/api/v1/runs").status())
                    .isEqualTo(404);
            assertThat(Cluster.sh("kubectl get agent " + scenario.name + " --output 'jsonpath={.spec}'"))
                    .doesNotContain("cancel");
            assertThat(Cluster.sh(
                            "! kubectl agent console --no-browser -n default --kubeconfig " + kubeconfig + " 2>&1"))
                    .contains("you may not read");
        } finally {
            run.cancel();
        }
    }
}
