package dev.postern.e2e.bench;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.AgentScripts;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubStandIn;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Times deliveries on real pods, one at a time. It prints its figures, and asserts only that each run had the expected
 * outcome.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class DeliveryBench {
    private static final int ROUNDS = 7;
    private static final String PRINT_EXIT_TIME = "\necho ended at $(date +%s%3N)";

    @Test
    void agentExitToPushAgainstTheLengthOfHistory(@TempDir Path folder) {
        Map<Integer, List<Long>> millis = new TreeMap<>(Map.of(3_000, new ArrayList<>(), 30_000, new ArrayList<>()));
        try (GitHubStandIn github = new GitHubStandIn(folder, Cluster.ADDRESS)) {
            millis.keySet().forEach(commits -> addCommits(github.createRepository("acme/app" + commits), commits));
            AtomicLong pushed = timeOfLastPush(github);
            for (int round = 0; round < ROUNDS; round++) {
                millis.forEach((commits, times) -> {
                    AgentStatus status =
                            onStandIn(github, "acme/app" + commits, "").runToEnd();
                    AgentRun.assertSucceeded(status);
                    times.add(pushed.get() - agentExit(status));
                });
            }
        }
        millis.forEach((commits, times) -> System.out.printf(
                "BENCH agent exit to push, %d commits: median %d ms of %s%n", commits, median(times), times));
        System.out.printf(
                "BENCH ten times the history: %.2fx%n",
                (double) median(millis.get(30_000)) / median(millis.get(3_000)));
    }

    /** The baseline is a plain delivery, plus the time that the agent's container takes for the same setup and check, with warm caches. */
    @Test
    void agentExitToPushWithAVerifier(@TempDir Path folder) {
        String setup =
                "mkdir -p ~/cache; [ -f ~/cache/1 ] || for i in $(seq 2000); do head -c 50k /dev/urandom > ~/cache/$i; done; rm -rf deps; cp -r ~/cache deps";
        String check = "cat deps/* | sha256sum; sleep 19";
        String timed =
                "start=$(date +%%s%%3N); %s; %s; echo took $(($(date +%%s%%3N) - start)); ".formatted(setup, check);
        List<Long> verified = new ArrayList<>();
        List<Long> baseline = new ArrayList<>();
        try (GitHubStandIn github = new GitHubStandIn(folder, Cluster.ADDRESS)) {
            addCommits(github.createRepository("acme/app"), 3_000);
            AtomicLong pushed = timeOfLastPush(github);
            for (int round = 0; round < 3; round++) {
                AgentStatus plain =
                        onStandIn(github, "acme/app", timed).withSetup(setup).runToEnd();
                baseline.add(1_000_000 * (pushed.get() - agentExit(plain) + numberAfter("took", plain)));
                AgentStatus checked = onStandIn(github, "acme/app", "")
                        .withSetup(setup)
                        .withCheck(check)
                        .runToEnd();
                verified.add(1_000_000 * (pushed.get() - agentExit(checked)));
                Stream.of(plain, checked).forEach(AgentRun::assertSucceeded);
            }
        }
        Timings.report("agent exit to push, with a verifier", verified, baseline);
    }

    private static AtomicLong timeOfLastPush(GitHubStandIn github) {
        AtomicLong pushed = new AtomicLong();
        github.intercept((request, next) -> {
            Server.Response response = next.handle(request);
            if (request.uri().getPath().endsWith("/git-receive-pack")) {
                pushed.set(System.currentTimeMillis());
            }
            return response;
        });
        return pushed;
    }

    /** @param before what the agent does before it commits */
    private static Scenario onStandIn(GitHubStandIn github, String repo, String before) {
        return Scenario.withoutRepo()
                .withScript(before + Scenario.COMMIT + PRINT_EXIT_TIME)
                .patchRepo("{ url: '%s', token_secret: %s }"
                        .formatted(github.cloneUrl(repo), Cluster.addSecretKey(GitHubStandIn.TOKEN)))
                .withForgeApi(github.apiUrl());
    }

    @Test
    void agentExitToPolicyResultAtTheLimits() {
        Map<String, String> scripts = new LinkedHashMap<>();
        scripts.put("one small commit", Scenario.COMMIT);
        scripts.put("50 MiB and 5,000 files", AgentScripts.LARGE_WORK);
        scripts.put("tree bomb", AgentScripts.TREE_BOMB);
        scripts.put(
                "tree bomb in an earlier commit",
                AgentScripts.TREE_BOMB + "git update-ref HEAD $(git commit-tree -p HEAD -m Back HEAD~^{tree})");
        scripts.put("500 MiB of zeros", "truncate -s 500M zeros; git add -A; git commit -qm Zeros");
        scripts.put(
                "500 MiB of zeros in an earlier commit",
                "truncate -s 500M zeros; git add -A; git commit -qm Zeros; git rm -q zeros; " + Scenario.COMMIT);
        scripts.put(
                "text made to keep the patterns busy",
                "seq 1000000 | sed 's/.*/-----BEGIN PRIVATE KEY-----/' > keys; git add -A; git commit -qm Keys");
        scripts.put(
                "120,000 objects",
                "seq 120000 | awk 'BEGIN { print \"commit refs/heads/many\\ncommitter a <a> 0 +0000\\ndata 0\\nfrom origin/main\" } "
                        + "{ print \"M 644 inline \" $1 % 400 \"/\" $1 \"\\ndata \" length($1) \"\\n\" $1 }' | git fast-import --quiet; git update-ref HEAD many");
        scripts.put(
                "300 MiB of random files",
                "for i in 1 2 3 4; do head -c 75M /dev/urandom > $i; done; git -c core.compression=0 add -A; git commit -qm Random");
        scripts.forEach((name, script) -> {
            AgentRun run = Scenario.withScriptAgent(script + PRINT_EXIT_TIME).start();
            AgentStatus status = run.awaitEnd();
            String last = Cluster.sh(
                    "kubectl logs job/agent-job-" + run.name() + " --container courier --timestamps --tail 1");
            long millis = Instant.parse(last.split(" ")[0]).toEpochMilli() - agentExit(status);
            assertThat(status.prUrl() != null)
                    .as(status.failureReason())
                    .isEqualTo(script.equals(Scenario.COMMIT) || script.equals(AgentScripts.LARGE_WORK));
            System.out.printf(
                    "BENCH agent exit to verdict, %s: %d ms (%s)%n",
                    name, millis, requireNonNullElse(status.failureReason(), "opened"));
        });
    }

    /** Each commit changes one of 1,000 files in 20 folders. */
    private static void addCommits(Path repository, int commits) {
        Command.sh(repository, """
                seq %d | awk '{ print "commit refs/heads/main\\ncommitter A <a@example.com> " 1600000000 + $1 " +0000\\ndata 1\\nx"
                                if ($1 == 1) print "from refs/heads/main^0"
                                print "M 644 inline d" $1 %% 20 "/f" $1 %% 1000 "\\ndata " length($1) "\\n" $1 }' | git fast-import --quiet
                git repack -adq""".formatted(commits));
    }

    private static long agentExit(AgentStatus status) {
        return numberAfter("ended at", status);
    }

    private static long numberAfter(String words, AgentStatus status) {
        return Long.parseLong(Pattern.compile(words + " (\\d+)")
                .matcher(status.output())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    static long median(List<Long> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
