package dev.postern.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.archive.TestArchive;
import dev.postern.archive.TestPostgresql;
import dev.postern.archive.store.RunQueries;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.common.text.Json;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.protocol.archive.ArchiveAccess;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Measures the archive's queries on both databases, and the memory of its pod. */
@Execution(ExecutionMode.SAME_THREAD)
class ArchiveBench {
    private static final int ROUNDS = 200;
    private static final Instant JUNE = Instant.parse("2026-06-01T00:00:00Z");
    private static final Instant JULY = Instant.parse("2026-07-01T00:00:00Z");

    /** All are in one namespace, which is the hardest case, and evenly spread over 2026. The uids are in no order. */
    private static final String FILL = """
         WITH RECURSIVE numbers(n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < :runs)
         INSERT INTO run (uid, namespace_uid, namespace, name, started_by, recipe, model, forge, repo, repo_id, outcome, reason, created_at, ended_at,
                          cost_usd, pr_url, pr_state, closed)
         SELECT (n * 2654435761 % 4294967296) || '-0000-0000-0000-000000000000', 'uid-of-a', 'a', 'run-' || n, 'someone', 'recipe-' || (n % 20),
                'sonnet', 'https://api.github.com', 'acme/app-' || (n % 47), '7', CASE WHEN n % 7 = 0 THEN 'Failed' ELSE 'Succeeded' END,
                'PullRequestOpened', :start + n * 31536000 / :runs, :start + n * 31536000 / :runs, n % 500 / 100.0,
                'https://github.com/acme/app/pull/' || n, CASE WHEN n % 3 = 0 THEN 'Closed' ELSE 'Merged' END, 1
         FROM numbers""";

    private static final String BARE_COSTS =
            """
         SELECT recipe, COUNT(*), SUM(cost_usd), COUNT(DISTINCT <pr>), COUNT(DISTINCT CASE WHEN pr_state = 'Merged' THEN <pr> END),
                COUNT(DISTINCT CASE WHEN pr_state = 'Closed' THEN <pr> END) AS closed
         FROM run WHERE namespace_uid = 'uid-of-a' AND created_at >= %d AND created_at < %d GROUP BY recipe""".formatted(JUNE.getEpochSecond(), JULY.getEpochSecond()).replace("<pr>", RunQueries.PULL_REQUEST);

    @ParameterizedTest
    @EnumSource(TestArchive.Kind.class)
    void queries(TestArchive.Kind kind, @TempDir Path folder) throws Exception {
        try (TestArchive small = filled(kind, folder, 10_000);
                TestArchive large = filled(kind, folder, 1_000_000)) {
            ArchiveHttp ofSmall = small.reader("a");
            ArchiveHttp ofLarge = large.reader("a");
            Random random = new Random(1);
            Map<String, Supplier<String>> paths = new LinkedHashMap<>();
            paths.put("the first page", () -> "/runs?limit=100");
            paths.put(
                    "a page in the middle",
                    () -> "/runs?limit=100&after=" + JUNE.plusSeconds(random.nextInt(10_000_000)) + "_z");
            paths.put("a page of one repository", () -> "/runs?limit=100&repo=acme/app-" + random.nextInt(47));
            paths.put(
                    "a page of a recipe's failures",
                    () -> "/runs?limit=50&outcome=Failed&recipe=recipe-" + random.nextInt(20));
            paths.put("one record", () -> "/runs/run-" + (1 + random.nextInt(10_000)));
            paths.forEach((what, path) -> compare(
                    kind + ", " + what + " at 1,000,000 runs and at 10,000",
                    ROUNDS,
                    () -> get(ofLarge, path.get()),
                    () -> get(ofSmall, path.get())));
            compare(
                    kind + ", a month's costs and the bare SQL",
                    7,
                    () -> get(ofLarge, "/costs?by=RECIPE&since=" + JUNE + "&until=" + JULY),
                    () -> assertThat(large.database.<List<String>>read(handle -> handle.select(BARE_COSTS)
                                    .mapTo(String.class)
                                    .list()))
                            .hasSize(20));
            ArchiveHttp operatorOfLarge = large.operator();
            ArchiveHttp operatorOfSmall = small.operator();
            compare(
                    kind + ", the operator's poll at 1,000,000 runs and at 10,000",
                    20,
                    () -> poll(operatorOfLarge),
                    () -> poll(operatorOfSmall));
        }
    }

    private static TestArchive filled(TestArchive.Kind kind, Path folder, long runs) throws Exception {
        TestArchive archive = new TestArchive(kind.open(folder));
        archive.database.write(handle -> {
            handle.createUpdate(FILL)
                    .bind("runs", runs)
                    .bind("start", TestArchive.CREATED.getEpochSecond())
                    .execute();
            handle.execute(
                    "INSERT INTO document (run_uid, agent) SELECT uid, ? FROM run",
                    Json.write(Map.of("spec", "x".repeat(500))));
            handle.execute(
                    "INSERT INTO part (run_uid, name, created_at, upload, complete) SELECT uid, 'agent', created_at, '', 1 FROM run");
            // PostgreSQL does this by itself within a minute.
            return kind == TestArchive.Kind.POSTGRESQL ? handle.execute("ANALYZE") : 0;
        });
        return archive;
    }

    private static void poll(ArchiveHttp operator) {
        Stream.of("/operator/not-closed", "/operator/pull-requests").forEach(path -> get(operator, path));
    }

    private static void get(ArchiveHttp archive, String path) {
        try (InputStream in = archive.get(path)) {
            in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The two take turns, and the first half of the rounds only warms them up. */
    private static void compare(String what, int rounds, Runnable measured, Runnable baseline) {
        List<Long> times = new ArrayList<>();
        List<Long> baselineTimes = new ArrayList<>();
        for (int round = 0; round < 2 * rounds; round++) {
            times.add(Timings.nanos(measured));
            baselineTimes.add(Timings.nanos(baseline));
        }
        Timings.report(what, times.subList(rounds, 2 * rounds), baselineTimes.subList(rounds, 2 * rounds));
    }

    @ParameterizedTest
    @EnumSource(TestArchive.Kind.class)
    void memory(TestArchive.Kind kind) throws IOException {
        if (kind == TestArchive.Kind.POSTGRESQL) {
            Cluster.sh("kubectl create secret generic database --from-literal url="
                    + TestPostgresql.newDatabase(Cluster.ADDRESS));
            Cluster.installChart("--set archive.postgresql.secretName=database");
            await().atMost(Duration.ofMinutes(1))
                    .until(() ->
                            PeakMemorySampler.processes("postern-archive.jar").count() == 1);
        }
        AgentRun run = Scenario.withScriptAgent("true").start();
        run.awaitEnd();
        String path = "/operator/runs/" + run.awaitRecord().summary().uid() + "/logs/agent";
        ArchiveHttp operator = new ArchiveHttp(
                URI.create(
                        Cluster.sh(
                                "kubectl get pods --selector app.kubernetes.io/name=postern-archive --output jsonpath='http://{.items[0].status.podIP}:8080'")),
                Cluster.sh("kubectl create token postern --audience " + ArchiveAccess.AUDIENCE));
        byte[] mebibyte = new byte[1 << 20];
        new Random(1).nextBytes(mebibyte);
        try (PeakMemorySampler memory = new PeakMemorySampler("postern-archive.jar", "RssAnon")) {
            for (int size : List.of(16, 16, 256)) {
                memory.getAndResetMib();
                long start = System.nanoTime();
                operator.post(path, (long) size << 20, out -> {
                    for (int sent = 0; sent < size; sent++) {
                        out.write(mebibyte);
                    }
                });
                System.out.printf(
                        "BENCH %s, an upload of %d MiB: %.1f s, with %.0f MiB of memory%n",
                        kind, size, (System.nanoTime() - start) / 1e9, memory.getAndResetMib());
            }
        }
        assertThat(run.record().part("agent").orElseThrow().bytes()).isEqualTo(256 << 20);
    }
}
