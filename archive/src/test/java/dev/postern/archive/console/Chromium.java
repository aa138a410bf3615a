package dev.postern.archive.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.AriaRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Debian's Chromium, which fails a test if a page runs a foreign script, breaks its policy, or asks another host. */
public final class Chromium implements AutoCloseable {
    private final Playwright playwright = Playwright.create();
    private final Browser browser = playwright
            .chromium()
            .launch(new BrowserType.LaunchOptions()
                    .setExecutablePath(Path.of("/usr/bin/chromium"))
                    .setArgs(List.of(
                            "--no-proxy-server",
                            "--disable-gpu",
                            "--disable-quic",
                            "--host-resolver-rules=MAP *.example ~NOTFOUND")));
    private final List<String> faults = new ArrayList<>();

    private Predicate<String> confirmations = _ -> true;

    /** Decides which of the console's questions are confirmed in this test. By default, all are. */
    public void confirmIf(Predicate<String> question) {
        confirmations = question;
    }

    /** Opens a tab that has cookies of its own. */
    public Page newPage() {
        Page page = browser.newContext(new Browser.NewContextOptions().setViewportSize(1280, 800))
                .newPage();
        page.onPageError(faults::add);
        page.onDialog(dialog -> {
            if (!dialog.type().equals("confirm")) {
                faults.add("a script ran: " + dialog.message());
                dialog.dismiss();
            } else if (confirmations.test(dialog.message())) {
                dialog.accept();
            } else {
                dialog.dismiss();
            }
        });
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                faults.add(message.text());
            }
        });
        page.onRequest(request -> {
            if (request.url().matches("\\w+://[^/]*\\.example/.*")) {
                faults.add("a request for " + request.url());
            }
        });
        return page;
    }

    /** Call this after each test. */
    public void closePages() {
        browser.contexts().forEach(BrowserContext::close);
        confirmations = _ -> true;
        List<String> found = List.copyOf(faults);
        faults.clear();
        assertThat(found).isEmpty();
    }

    public static void awaitText(Page page, String text) {
        page.locator("body")
                .getByText(text)
                .filter(new Locator.FilterOptions().setVisible(true))
                .first()
                .waitFor();
    }

    public static void press(Page page, String button) {
        page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(button))
                .first()
                .click();
    }

    public static void follow(Page page, String link) {
        page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(link))
                .first()
                .click();
        page.waitForLoadState();
    }

    public static String textOf(Page page) {
        return page.textContent("body").replaceAll("\\s+", " ");
    }

    /** Returns what axe-core finds, apart from what it rates as minor. */
    public static List<String> accessibilityProblems(Page page) throws IOException {
        page.evaluate(Files.readString(Path.of(System.getenv("AXE_CORE"))) + "; null");
        return page.evaluate("""
        async () => (await axe.run()).violations.filter(found => found.impact !== 'minor')
            .map(found => found.id + ': ' + found.nodes[0].html + ' ' + found.nodes[0].failureSummary)
        """) instanceof List<?> found
                ? found.stream().map(String::valueOf).toList()
                : List.of("axe-core gave no result");
    }

    @Override
    public void close() {
        playwright.close();
    }
}
