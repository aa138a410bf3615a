package dev.postern.e2e.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubStandIn;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests that commits are kept when the agent's container or its pod dies. {@code make interruptions} runs the seeded
 * test 100 times.
 */
class InterruptionIT {
    private static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("INTERRUPTED_RUNS", "4"));
    private static final Duration CHECKPOINT_DELAY_LIMIT = Duration.ofSeconds(2);
    private static final String SMALL_LIMIT =
            "{ containers: [{ name: agent, resources: { limits: { memory: 416Mi }, requests: { memory: 64Mi } } }] }";

    /**
     * Each process uses less memory than the supervisor, so the OOM killer picks the supervisor, which ends the
     * container.
     */
    private static final String EXHAUST_MEMORY =
            "for i in $(seq 30); do { head -c 25M /dev/zero; sleep 600; } | tail -c 25M & done; sleep 600";

    enum Fault {
        KILL,
        OUT_OF_MEMORY,
        CANCEL,
        EVICT
    }

    static IntStream seeds() {
        return IntStream.range(0, RUNS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachCommitThatWasTwoSecondsOldCanBeRedelivered(int seed) {
        Random random = new Random(seed * 7919L);
        Fault fault = Fault.values()[seed % Fault.values().length];
        Map<String, Instant> reported = new ConcurrentHashMap<>();
        try (Server signal = new Server(Cluster.ADDRESS, 0, request -> {
            reported.putIfAbsent(request.uri().getPath().split("/")[1], Instant.now());
            return Server.Response.json(404, Map.of());
        })) {
            // The agent goes on committing while the fault comes, at least two seconds after its first commit.
            Scenario scenario = Scenario.withScriptAgent("""
                    report() { git ls-remote %s/$1 2>/dev/null || true; }
                    work() { head -c %d /dev/urandom > file$1; git add -A; git commit -qm Step; report $(git rev-parse HEAD); }
                    work 0; (for i in $(seq %d); do sleep 0.%d; work $i; done) &
                    sleep %d.%02d; report fault; %s""".formatted(
                                    signal.url(),
                                    1 + random.nextInt(50_000),
                                    random.nextInt(12),
                                    1 + random.nextInt(9),
                                    2 + random.nextInt(3),
                                    random.nextInt(100),
                                    switch (fault) {
                                        case KILL -> "kill -SEGV 1; sleep 600";
                                        case OUT_OF_MEMORY -> EXHAUST_MEMORY;
                                        case CANCEL, EVICT -> "sleep 600";
                                    }))
                    .allowing(signal.url())
                    .patchPod(SMALL_LIMIT);
            AgentRun run = scenario.start();
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> reported.containsKey("fault"));
            switch (fault) {
                case CANCEL -> run.cancel();
                case EVICT -> run.evict();
                case KILL, OUT_OF_MEMORY -> {}
            }

            AgentStatus status = run.awaitEnd();
            AgentRun.assertFailed(status, "");
            scenario.repo.assertUntouched();
            assertThat(status.holdsKeptWork())
                    .as("%s: %s", fault, status.conditions())
                    .isTrue();
            AgentRun.assertSucceeded(scenario.redeliver().awaitEnd());

            Instant faultAt = reported.remove("fault");
            List<String> delivered = scenario.repo
                    .inFreshClone("git rev-list origin/main..origin/" + scenario.branch())
                    .lines()
                    .toList();
            assertThat(delivered).containsAll(commitsBefore(reported, faultAt.minus(CHECKPOINT_DELAY_LIMIT)));
            List<String> all = commitsBefore(reported, faultAt);
            System.out.printf(
                    "INTERRUPTED seed %d, %s: %d of %d commits kept (%s)%n",
                    seed,
                    fault,
                    all.stream().filter(delivered::contains).count(),
                    all.size(),
                    status.conditions().getFirst().getReason());
        }
    }

    private static List<String> commitsBefore(Map<String, Instant> reported, Instant time) {
        return reported.entrySet().stream()
                .filter(commit -> commit.getValue().isBefore(time))
                .map(Map.Entry::getKey)
                .toList();
    }

    @Test
    @Extended
    void aCommitBeforeABuildThatRunsOutOfMemoryIsKept() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT + "; sleep 2; " + EXHAUST_MEMORY)
                .patchPod(SMALL_LIMIT);

        AgentStatus status = scenario.runToEnd();

        AgentRun.assertFailed(status, "ran out of memory");
        assertThat(Cluster.sh("kubectl agent diff " + scenario.name)).contains("+one");
    }

    @Test
    @Extended
    void aPodThatItsKubeletEvictsKeepsItsCommits() {
        Scenario scenario = Scenario.withScriptAgent(
                        Scenario.COMMIT + "; head -c 5M /dev/zero > /small/file; sleep 600")
                .patchPod(
                        "{ volumes: [{ name: small, emptyDir: { sizeLimit: 1Mi } }], containers: [{ name: agent, volumeMounts: [{ name: small, mountPath: /small }] }] }");

        AgentRun.assertFailed(scenario.runToEnd(), "Evicted");

        assertThat(Cluster.sh("kubectl agent diff " + scenario.name)).contains("+one");
    }

    /**
     * Both scripts make the search for uncommitted edits outlast the grace period, so the kubelet kills both
     * containers. Git blocks forever on an ignore file that is a FIFO.
     */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "mkdir slow; mkfifo slow/.gitignore",
                "for i in $(seq 120); do mkdir $i; (cd $i; seq 1000 | xargs touch); done"
            })
    @Extended
    void anEvictionWhoseGracePeriodEndsDuringTheSearchForEditsKeepsTheCommits(String fillTree) {
        try (Server signal = new Server(Cluster.ADDRESS, 0, _ -> Server.Response.json(404, Map.of()))) {
            Scenario scenario = Scenario.withScriptAgent(
                            "%s; echo one > a.txt; git add a.txt; git commit -qm A; git ls-remote %s || sleep 600"
                                    .formatted(fillTree, signal.url()))
                    .allowing(signal.url())
                    .patchPod("{ terminationGracePeriodSeconds: 6 }");
            AgentRun run = scenario.start();
            await().atMost(Duration.ofMinutes(3)).until(() -> !signal.requests().isEmpty());

            run.evict();

            AgentRun.assertFailed(run.awaitEnd(), "the pod was stopped");
            assertThat(Cluster.sh("kubectl agent diff " + scenario.name)).contains("+one");
        }
    }

    @ParameterizedTest
    @CsvSource({"EVICT, true", "CANCEL, false"})
    @Extended
    void aStopWhileThePushHangsOrIsRetriedKeepsTheWork(Fault fault, boolean hangs, @TempDir Path folder) {
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        AtomicInteger pushes = new AtomicInteger();
        try (GitHubStandIn github = new GitHubStandIn(folder, Cluster.ADDRESS)) {
            Path origin = github.createRepository("acme/app");
            github.intercept((request, next) -> {
                if (!request.uri().getPath().endsWith("/git-receive-pack")) {
                    return next.handle(request);
                }
                pushes.incrementAndGet();
                return hangs && released.join()
                        ? Server.Response.json(500, Map.of())
                        : Server.Response.json(503, Map.of());
            });
            Scenario scenario = Scenario.withoutRepo()
                    .withScript(Scenario.COMMIT)
                    .patchRepo("{ url: '%s', token_secret: %s }"
                            .formatted(github.cloneUrl("acme/app"), Cluster.addSecretKey(GitHubStandIn.TOKEN)))
                    .withForgeApi(github.apiUrl());
            AgentRun run = scenario.start();
            await().atMost(Duration.ofMinutes(2)).until(() -> pushes.get() > 0);

            if (fault == Fault.EVICT) {
                run.evict();
            } else {
                run.cancel();
            }
            AgentStatus status = run.awaitEnd();
            released.complete(true);

            assertThat(status.delivery().reason()).contains("stopped");
            github.intercept((request, next) -> next.handle(request));
            AgentRun.assertSucceeded(scenario.redeliver().awaitEnd());
            assertThat(Command.sh(origin, "git show " + scenario.branch() + ":a.txt"))
                    .isEqualTo("one");
        }
    }
}
