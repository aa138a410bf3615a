package dev.postern.e2e.bench;

import static dev.postern.archive.console.Chromium.textOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.postern.archive.console.Chromium;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.ConsoleProcess;
import dev.postern.e2e.fixtures.Scenario;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** The console in the archive's real pod, through the plugin. It prints its figures. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class ConsoleBench {
    private static final int LOADS = 21;
    private static final Duration WATCHING = Duration.ofMinutes(1);

    private static AgentRun runToEnd(String script) {
        AgentRun run = Scenario.withScriptAgent(script)
                .patchRecipe("delivery: { policy: { maxFiles: 10000, maxLines: 1000000 } }")
                .start();
        AgentRun.assertSucceeded(run.awaitEnd(Duration.ofMinutes(10)));
        return run;
    }

    @Test
    void theFirstScreenOfALargeRun() throws IOException {
        String small = runToEnd("seq 20; " + Scenario.COMMIT).name();
        AgentRun transcript = runToEnd(Scenario.COMMIT);
        LargeTranscript.replace(transcript, 100_000_000);
        AgentRun diff = runToEnd(
                "for file in $(seq 5000); do seq $file $((file + 19)) > file-$file.txt; done; git add -A; git commit -qm Add");
        assertThat(transcript.awaitRecord().part("agent").orElseThrow().bytes()).isGreaterThan(100_000_000);
        List<String> names = List.of(small, transcript.name(), diff.name());
        List<List<Long>> nanos = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        try (Chromium chromium = new Chromium();
                ConsoleProcess console = ConsoleProcess.start()) {
            Page page = chromium.newPage();
            page.navigate(console.link());
            for (int load = -LOADS; load < LOADS; load++) {
                for (int run = 0; run < names.size(); run++) {
                    page.navigate(console.origin() + "/runs/ai-agents/" + names.get(run));
                    Number millis = (Number) page.evaluate("""
        new Promise(done => new PerformanceObserver(list => list.getEntriesByName('first-contentful-paint').forEach(paint =>
            done(Math.max(paint.startTime, performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd)))).observe({ type: 'paint', buffered: true }))
        """);
                    if (load >= 0) {
                        nanos.get(run).add((long) (millis.doubleValue() * 1e6));
                    }
                }
            }
            assertThat(textOf(page)).contains("5,000 files", "Show more files");
        }
        Timings.report("console, first screen with a transcript of 100 MB", nanos.get(1), nanos.get(0));
        Timings.report("console, first screen with a diff of 5,000 files", nanos.get(2), nanos.get(0));
    }

    @Test
    void aHundredPagesThatFollowARun() throws Exception {
        AgentRun run =
                Scenario.withScriptAgent("while sleep 0.2; do date; done").start();
        run.awaitReason("AgentRunning");
        try (ConsoleProcess console = ConsoleProcess.start(run.name());
                PeakMemorySampler memory = new PeakMemorySampler("postern-archive.jar", "RssAnon");
                HttpClient browser = HttpClient.newBuilder()
                        .cookieHandler(new CookieManager())
                        .followRedirects(HttpClient.Redirect.NORMAL)
                        .proxy(HttpClient.Builder.NO_PROXY)
                        .build()) {
            for (int pages : List.of(100, 1, 100, 100)) {
                AtomicLong polls = new AtomicLong();
                memory.getAndResetMib();
                long reads = readsOfObjects();
                Instant end = Instant.now().plus(WATCHING);
                List<Future<?>> watchers = new ArrayList<>();
                try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                    for (int page = 0; page < pages; page++) {
                        String html = browser.send(
                                        HttpRequest.newBuilder(URI.create(console.link()))
                                                .build(),
                                        HttpResponse.BodyHandlers.ofString())
                                .body();
                        Stream.of("live=", "follow=")
                                .forEach(marker -> watchers.add(
                                        threads.submit(() -> poll(browser, console, html, marker, end, polls))));
                    }
                }
                for (Future<?> watcher : watchers) {
                    watcher.get();
                }
                System.out.printf(
                        "BENCH console, %d live pages: %d polls, at most %.0f MiB in the archive, %d reads of objects at the API server%n",
                        pages, polls.get(), memory.getAndResetMib(), readsOfObjects() - reads);
            }
        } finally {
            run.cancel();
        }
    }

    /** Does what the page's script does for one of its elements that ask for news. */
    private static boolean poll(
            HttpClient browser, ConsoleProcess console, String page, String marker, Instant end, AtomicLong polls)
            throws IOException, InterruptedException {
        Pattern element = Pattern.compile("hx-get=\"([^\"]*" + marker + "[^\"]*)\" hx-trigger=\"[^\"]*every (\\d+)s");
        for (String html = page; Instant.now().isBefore(end); polls.incrementAndGet()) {
            MatchResult next = element.matcher(html).results().findFirst().orElseThrow();
            Thread.sleep(Duration.ofSeconds(Long.parseLong(next.group(2))));
            HttpResponse<String> news = browser.send(
                    HttpRequest.newBuilder(
                                    URI.create(console.origin() + next.group(1).replace("&amp;", "&")))
                            .header("HX-Request", "true")
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            assertThat(news.statusCode()).isIn(200, 204);
            html = news.statusCode() == 200 ? news.body() : html;
        }
        return true;
    }

    /** The requests that the API server only passes on are left out, and so are the leases, which its own components read all the time. */
    private static long readsOfObjects() {
        return Cluster.sh("kubectl get --raw /metrics")
                .lines()
                .filter(
                        line -> line.matches(
                                "apiserver_request_total.*resource=\"(?!leases)\\w+\".*subresource=\"(?!proxy).*verb=\"(GET|LIST|WATCH|CONNECT)\".*"))
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
