package dev.postern.archive.console;

import static dev.postern.archive.console.Chromium.awaitText;
import static dev.postern.archive.console.Chromium.follow;
import static dev.postern.archive.console.Chromium.press;
import static dev.postern.archive.console.Chromium.textOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.postern.archive.TestArchive;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.kit.Yaml;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.RunFilter;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pages in a browser, as a reader of one namespace. The screenshots go to {@code target/screenshots}. */
class ConsolePagesTest {
    private static final String HOSTILE =
            "\"'><img src=https://evil.example/x onerror=alert(1)><script>alert(2)</script><p hx-get=/x hx-trigger=load class=injected>${x}";
    private static final List<String> PAGES = List.of(
            "/runs",
            "/runs/team/fixed",
            "/runs/team/failed",
            "/runs/team/queued",
            "/campaigns",
            "/campaigns/team/node-24",
            "/campaigns/team/node-24/review",
            "/spending",
            "/setup");

    @AutoClose
    private static Chromium chromium;

    @AutoClose
    private TestArchive archive;

    private SampleRuns samples;
    private Page page;

    @BeforeAll
    static void startBrowser() {
        chromium = new Chromium();
    }

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        archive = new TestArchive(TestArchive.Kind.SQLITE.open(folder));
        archive.now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        samples = new SampleRuns(archive);
        page = chromium.newPage();
        page.setExtraHTTPHeaders(Map.of(
                ArchiveHttp.TOKEN_HEADER, archive.reader(SampleRuns.NAMESPACE).token()));
    }

    @AfterEach
    void closePage() {
        chromium.closePages();
    }

    private String open(String path) {
        page.navigate(archive.url() + path);
        return textOf(page);
    }

    private void assertUsable(String path, String data) throws IOException {
        open(path);
        for (boolean isPhone : List.of(false, true)) {
            page.setViewportSize(isPhone ? 375 : 1280, 800);
            for (ColorScheme scheme : List.of(ColorScheme.LIGHT, ColorScheme.DARK)) {
                page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
                String name = data
                        + path.replace('/', '-')
                        + (isPhone ? "-phone-" : "-desktop-")
                        + scheme.name().toLowerCase(Locale.ROOT);
                page.screenshot(new Page.ScreenshotOptions()
                        .setFullPage(true)
                        .setPath(Path.of("target/screenshots", name + ".png")));
                assertThat(page.evaluate("document.documentElement.scrollWidth - innerWidth"))
                        .as(name)
                        .isEqualTo(0);
                // Colours do not depend on the width, and the layout does not depend on the colours.
                if (isPhone == (scheme == ColorScheme.DARK)) {
                    assertThat(Chromium.accessibilityProblems(page)).as(name).isEmpty();
                }
            }
        }
    }

    @Test
    void everyPageFitsItsScreenAndIsAccessibleWithAndWithoutData() throws IOException {
        for (String path : List.of("/runs", "/runs/team/absent", "/campaigns", "/spending", "/setup")) {
            assertUsable(path, "empty");
        }
        samples.storePlenty("");
        for (String path : PAGES) {
            assertUsable(path, "plenty");
        }
        page.setExtraHTTPHeaders(Map.of());
        assertUsable("/runs", "stranger");
    }

    @Test
    void hostileTextStaysTextInEveryField() throws IOException {
        samples.storePlenty(HOSTILE);

        for (String path : List.of(
                "/runs",
                "/runs?q=" + URLEncoder.encode(HOSTILE, UTF_8) + "&repo=" + URLEncoder.encode(HOSTILE, UTF_8),
                "/runs/team/failed",
                "/campaigns/team/node-24",
                "/campaigns/team/node-24/review",
                "/spending?by=model",
                "/setup")) {
            assertThat(open(path)).as(path).contains(HOSTILE);
            assertThat(page.locator("main img, main script, .injected, a[href^=javascript]")
                            .count())
                    .as(path)
                    .isZero();
        }
        open("/runs/team/failed");
        page.getByText("The log of the container verifier").click();
        awaitText(page, "> jest --ci" + HOSTILE);
        assertThat(textOf(page).split(Pattern.quote(HOSTILE), -1)).hasSizeGreaterThan(20);
    }

    @Test
    void theListIsFilteredByItsAddressAndGainsNewRunsByItself() throws IOException {
        assertThat(open("/")).contains("Start a first run", "kubectl agent -n team init");
        samples.storePlenty("");
        awaitText(page, "Update the changelog");
        assertThat(page.locator("tbody tr").count()).isEqualTo(50);
        follow(page, "Older runs");
        assertThat(page.locator("tbody tr").count()).isEqualTo(26);

        page.getByLabel("Search").fill("ROUNDING total");
        page.getByLabel("State").selectOption("failed");
        page.getByLabel("Search").press("Enter");
        page.waitForURL("**/runs?q=ROUNDING+total&state=failed*");

        assertThat(page.locator("tbody tr").innerText().replaceAll("\\s+", " "))
                .containsSubsequence(
                        "Failed",
                        "#41 The total",
                        "Checks failed",
                        "acme/app",
                        "1 failed",
                        "$1.84",
                        "20 minutes ago",
                        "4 min 12 s");
        follow(page, "acme/app");
        assertThat(page.url()).endsWith("?q=ROUNDING%20total&repo=acme%2Fapp&state=failed");
        assertThat(open("/runs?q=%25")).contains("No run matches");
        assertThat(open("/runs?state=odd")).contains("not valid");
    }

    @Test
    void aFailedRunShowsItsCauseAndCureAndThenEverythingElse() throws IOException {
        samples.storePlenty("");

        assertThat(open("/runs/team/failed"))
                .containsSubsequence(
                        "Checks failed",
                        "FAIL cart.test.js",
                        "What to do: Read the check's output",
                        "Timeline",
                        "Transcript",
                        "I will first look",
                        "Kept, and not pushed",
                        "src/cart.js",
                        "sumOfCents",
                        "it is binary",
                        "expected 19.99",
                        "telemetry.internal:443 refused 2 times",
                        "Runs on this pull request",
                        "fixed");
        assertThat(page.locator(".timeline li").allTextContents())
                .map(step -> step.replaceAll("\\s+", " ").strip())
                .containsExactly(
                        "Queue: done 2 s",
                        "Start the pod: done 4 s",
                        "Clone: done 3 s",
                        "Setup: done 15 s",
                        "Round 1: done 1 min 46 s",
                        "Policy: done 1 s",
                        "Check test: failed 21 s",
                        "Round 2: done 1 min 17 s",
                        "Policy: done 1 s",
                        "Check test: failed 19 s");
        assertThat(page.locator(".actions button").allTextContents()).containsExactly("Retry", "Redeliver");
    }

    @Test
    void eachCheckUnfoldsToItsOwnOutput() throws IOException {
        samples.storeWholeRun(samples.run("fixed"), "PullRequestOpened", "");
        open("/runs/team/fixed");

        page.locator("#checks").getByText("Check test passed").click();
        page.locator("#checks").getByText("Check test exited").click();
        press(page, "Show the whole output");

        awaitText(page, "48 tests passed");
        awaitText(page, "> jest --ci");
        assertThat(page.locator("#checks .log").allInnerTexts())
                .map(String::strip)
                .containsExactly(
                        "48 tests passed",
                        "> jest --ci\nFAIL cart.test.js\n  expected 19.99, but got 19.990000000000002");
    }

    @Test
    void theKeyboardAloneReachesARunAndUnfoldsAToolCall() throws IOException {
        samples.storeWholeRun(samples.run("fixed"), "PullRequestOpened", "");
        open("/runs");

        tabTo("Fix it");
        samples.submit(samples.run("another").withTask("Something else"));
        awaitText(page, "Something else");
        page.keyboard().press("Enter");
        page.waitForURL("**/runs/team/fixed*");
        Locator result = page.getByText("src/cart.js:11:function");
        assertThat(result.isVisible()).isFalse();
        tabTo("Bash");
        page.keyboard().press("Enter");

        assertThat(result.isVisible()).isTrue();
    }

    private void tabTo(String text) {
        assertThat(IntStream.range(0, 40).anyMatch(_ -> {
                    page.keyboard().press("Tab");
                    return page.evaluate("document.activeElement.textContent")
                            .toString()
                            .startsWith(text);
                }))
                .as(text)
                .isTrue();
    }

    @Test
    void aLivePageFollowsARunFromBeforeItsRecordThroughARestartToItsEnd() throws IOException {
        RunSummary run = samples.run("live");
        assertThat(open("/runs/team/live")).contains("has no record");
        samples.submit(run.withOutcome(RunSummary.Outcome.WAITING).withReason("Queued"));
        awaitText(page, "Raise maxConcurrentRuns");
        samples.submit(run.withReason("AgentRunning"));
        samples.append(run, "agent", List.of(SampleRuns.says("before the restart")));
        awaitText(page, "before the restart");

        archive.stop();
        awaitText(page, "The archive is not answering");
        archive.start();
        samples.append(run, "agent", List.of(SampleRuns.says("after the restart")));
        samples.submit(samples.ended(run, RunSummary.Outcome.SUCCEEDED, "NoNewCommits"));

        awaitText(page, "after the restart");
        awaitText(page, "No new commits");
        assertThat(page.locator(".message").allTextContents())
                .containsExactly("before the restart", "after the restart");
        assertThat(page.locator("#offline").isVisible()).isFalse();
    }

    @Test
    void aLongTranscriptAndALargeDiffComeInPiecesWithoutAGap() throws IOException {
        RunSummary run = samples.run("long");
        samples.submit(run);
        samples.append(
                run,
                "agent",
                IntStream.range(0, 300)
                        .mapToObj(number -> SampleRuns.says(number + " " + "é".repeat(number == 30 ? 200_000 : 1000)))
                        .toList());
        samples.storeDiff(
                run,
                false,
                "Change all",
                IntStream.range(0, 30)
                        .mapToObj(number -> SampleRuns.file("file-" + number, "a\u202eb\r+c\u2028\udb40\udc41"))
                        .toList());
        samples.submit(samples.ended(run, RunSummary.Outcome.SUCCEEDED, "PullRequestOpened"));

        assertThat(open("/runs/team/long"))
                .contains("+a\\u202eb\\u000d+c\\u2028\\ue0041")
                .doesNotContain("file-29");
        press(page, "Show more files");
        awaitText(page, "file-29");
        press(page, "Show more");
        awaitText(page, "180,003 more characters");
        press(page, "Show more");
        awaitText(page, "31 é");
        assertThat(page.locator(".message").allTextContents())
                .map(text -> Integer.valueOf(text.split(" ")[0]))
                .startsWith(IntStream.range(0, 40).boxed().toArray(Integer[]::new));
        press(page, "Skip to the end");
        awaitText(page, "299 é");
        assertThat(page.locator(".message").count()).isLessThan(100);
        assertThat(page.locator(".file").count()).isEqualTo(30);
    }

    @Test
    void aCampaignGroupsItsFailuresAndLeadsThroughItsHeldChanges() throws IOException {
        samples.storePlenty("");
        open("/campaigns");

        follow(page, "node-24");
        assertThat(textOf(page))
                .containsSubsequence(
                        "Too many failures",
                        "4 of 14 merged",
                        "Checks failed in 2 repositories",
                        "Setup failed in acme/service-k");
        assertThat(open("/campaigns/team/node-24?offset=x")).contains("not valid");
        open("/campaigns/team/node-24");
        follow(page, "3 failed");
        assertThat(page.locator("tbody tr").count()).isEqualTo(3);
        follow(page, "Review 2 held changes");
        assertThat(textOf(page))
                .containsSubsequence(
                        "Held change 1 of 2",
                        "acme/service-g",
                        "Approve 3f2a9c1e77b0",
                        "cannot show all of 1 file",
                        "sumOfCents");
        page.getByText("Skip", new Page.GetByTextOptions().setExact(true)).click();
        awaitText(page, "Held change 2 of 2");
        page.getByText("Skip", new Page.GetByTextOptions().setExact(true)).click();
        awaitText(page, "no further change");
    }

    @Test
    void heldWorkCanBeFoundAndApprovedUntilItIsPublished() throws IOException {
        samples.storeWholeRun(samples.run("held"), "WorkHeld", "");
        samples.submit(samples.ended(
                samples.run("other").withTask("Something else"), RunSummary.Outcome.SUCCEEDED, "NoNewCommits"));
        assertThat(open("/runs?state=held")).contains("Fix it").doesNotContain("Something else");
        assertThat(open("/runs/team/held")).contains("Approve");

        samples.submit(
                samples.ended(samples.run("again"), RunSummary.Outcome.SUCCEEDED, "PullRequestOpened"),
                Yaml.parse("spec: { redeliver: held }"));

        assertThat(open("/runs/team/held")).contains("Was held").doesNotContain("Approve");
        assertThat(open("/runs?state=held")).contains("No run matches");
    }

    @Test
    void aHeldChangeWhoseDiffIsOfAnotherCommitCannotBeApproved() throws IOException {
        samples.storePlenty("");
        samples.storeObject(
                "AgentCampaignSlice",
                "node-24/0",
                "",
                "",
                "",
                List.of(CampaignRepo.notStarted("1", "acme/app")
                        .withStep(CampaignRepo.Step.SUCCEEDED)
                        .withHeld(new CampaignRepo.HeldChange("node-24-6", "0".repeat(40), 1, 1, 1))));

        assertThat(open("/campaigns/team/node-24/review"))
                .contains("does not have this diff")
                .doesNotContain("Approve", "sumOfCents");
    }

    @Test
    void spendingHasTheArchivesFiguresAndTheSetUpSaysWhatIsNotReady() throws IOException {
        samples.storePlenty("");
        CostRow total = archive.queries(SampleRuns.NAMESPACE)
                .costs(RunFilter.ALL, CostRow.Grouping.NAMESPACE)
                .getFirst();

        assertThat(open("/spending"))
                .containsSubsequence(
                        "Cost of 75 runs",
                        Text.dollars(total.costUsd()),
                        Math.round(total.mergeRate().orElseThrow() * 100) + "%",
                        Text.dollars(total.costPerMerged().orElseThrow()),
                        "$141.20 spent and $20.00 reserved of $250.00 each month");
        follow(page, "Repository");
        assertThat(page.locator(".chart").first().locator("title").allTextContents().stream()
                        .mapToDouble(title -> Double.parseDouble(title.replaceFirst(".*\\$", "")))
                        .sum())
                .isCloseTo(total.costUsd(), Offset.offset(0.01));
        assertThat(open("/setup"))
                .containsSubsequence(
                        "1 object is not ready",
                        "upgrade",
                        "has no git credential",
                        "What to do: Add a credential",
                        "bug-fixer",
                        "Stations",
                        "Spawners",
                        "acme/old is archived");
    }

    @ParameterizedTest
    @CsvSource({
        "/runs/team/working, Cancel, Cancel the run working?, /runs/team/working/cancel",
        "/runs/team/held, Approve, Publish the held work of held?, /runs/team/held/redeliver",
        "/campaigns/team/node-24/review, Approve, Publish the commit 3f2a9c1e77b0 in acme/service-g?, /campaigns/team/node-24/approve"
    })
    void cancelAndApproveActOnlyOnceTheyAreConfirmed(String path, String button, String question, String action)
            throws IOException {
        samples.storePlenty("");
        samples.storeWholeRun(samples.run("held"), "WorkHeld", "");
        List<String> asked = new ArrayList<>();
        chromium.confirmIf(text -> asked.add(text) && asked.size() == 2);
        open(path);

        press(page, button);
        assertThat(page.url()).endsWith(path);
        press(page, button);

        page.waitForURL("**" + action);
        assertThat(asked).hasSize(2).allMatch(text -> text.startsWith(question));
    }

    @Test
    void aTimelineWithoutTheLogOfInitStillNamesTheClone() throws IOException {
        RunSummary run = samples.run("live").withReason("Preparing");
        samples.submit(run, Yaml.parse("{ spec: {}, status: { startedAt: '%s' } }".formatted(run.createdAt())));

        assertThat(open("/runs/team/live")).contains("Start the pod and clone: in progress");
    }

    @Test
    void aBudgetSaysIfItCoversNoRecipeOrMakesRunsWait() throws IOException {
        samples.storeObject("AgentDefinition", "fixer", "Ready", "Valid", "", Yaml.parse("labels: { team: shop }"));
        String details = "{ period: Day, maxCostUsd: 10, spentUsd: 1, selector: { matchLabels: { team: %s } } }";
        samples.storeObject("AgentBudget", "fine", "Ready", "WithinBudget", "", Yaml.parse(details.formatted("shop")));
        samples.storeObject(
                "AgentBudget", "mistyped", "Ready", "WithinBudget", "", Yaml.parse(details.formatted("shpo")));
        samples.storeObject(
                "AgentBudget",
                "used",
                "Ready",
                Reason.BUDGET_USED_UP.value(),
                "runs wait",
                Yaml.parse(details.formatted("shop")));

        open("/spending");

        assertThat(page.locator(".row").allTextContents())
                .satisfiesExactly(
                        fine -> assertThat(fine).doesNotContain("limits nothing"),
                        mistyped -> assertThat(mistyped).contains("limits nothing"),
                        used -> assertThat(used).contains("runs wait"));
    }

    @Test
    void theOutputOfACheckIsFoundAfterBytesThatAreNotUtf8() throws IOException {
        RunSummary run = samples.run("binary");
        samples.submit(run);
        byte[] log = String.join(
                        "\n",
                        "\u00ff".repeat(100),
                        Json.write(Event.Check.started(1, "test")),
                        "its own output",
                        Json.write(
                                new Event.Check(1, "test", Event.Lifecycle.Progress.SUCCEEDED, 1L, null, null, null)),
                        "later output\n")
                .getBytes(ISO_8859_1);
        archive.with(run.uid() + "-verifier").post("/pod/log?offset=0", log.length, out -> out.write(log));

        assertThat(open("/runs/team/binary/check?round=1&name=test").strip()).isEqualTo("its own output");
    }
}
