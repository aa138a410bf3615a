package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.text.Json;
import dev.postern.kit.Command;
import dev.postern.kit.StagedGit;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.supervisor.output.OutputLines;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The supervisor as a process, with a shell script for an agent. The test plays init and the courier. */
@Timeout(60)
class SupervisorTest {
    private static final String COMMIT = "echo one > a.txt; git add -A; git commit -qm 'Add a'";

    @TempDir
    private Path root;

    @AutoClose
    private ServerSocket courier;

    private PodPaths paths;
    private Path clone;
    private String start;
    private Process supervisor;

    private final Map<String, String> container = new HashMap<>(Map.of("PATH", "/usr/bin:/bin"));
    private Map<String, String> secrets = Map.of();
    private OutputPlan output = OutputPlan.DEFAULT;
    private long deadlineSeconds = 50;
    private boolean commitChanges;

    private record Result(int exitCode, List<String> log, List<CourierMessage> messages) {
        AgentResult marker() {
            return (AgentResult) messages.getLast();
        }
    }

    @BeforeEach
    void prepare() throws IOException {
        paths = new PodPaths(root);
        clone = paths.workspace().resolve("app");
        for (Path folder : List.of(clone, paths.plans(), paths.stage(), paths.outbox())) {
            Files.createDirectories(folder);
        }
        start = Command.sh(clone, """
                git init -q -b agent/run; git config user.name Agent; git config user.email agent@example.com
                echo '*.log' > .gitignore; echo old > old.txt; head -c 100000 /dev/urandom > big; git add -A; git commit -qm Start
                git rev-parse HEAD""");
        courier = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    @AfterEach
    void stop() {
        supervisor.destroy();
        supervisor.onExit().join();
    }

    private void start(String script) throws IOException {
        AgentPlan.Delivery delivery = new AgentPlan.Delivery(
                new Branches("agent/run", "main"),
                new Author("Bot", "bot@example.com"),
                commitChanges,
                "",
                courier.getLocalPort());
        CliPlan cli = CliPlan.ofCommand("exec", List.of("/bin/sh", "-c", script, "agent"));
        Files.writeString(
                paths.plan(),
                Json.write(new AgentPlan(
                        cli,
                        "app",
                        Map.of("FROM_RECIPE", "$(x) é"),
                        secrets,
                        List.of("OF_STATION"),
                        List.of(),
                        deadlineSeconds,
                        output,
                        delivery,
                        null)));
        Files.writeString(paths.prompt(), "Say \"$(hi)\" $$\n😀");
        Files.writeString(
                paths.handover(),
                Json.write(new InitResult(
                        new Checkout(URI.create("https://example.com/a/b"), "agent/run", start, start),
                        List.of(),
                        Map.of(),
                        List.of("spelt-in-base64"),
                        Map.of())));
        supervisor = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx32m",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Dpostern.root=" + root,
                        "-D" + StagedGit.PROPERTY + "=" + StagedGit.stage(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(root.resolve("log").toFile())
                .start();
        try (OutputStream stdin = supervisor.getOutputStream()) {
            String environ = container.entrySet().stream()
                    .map(variable -> variable + "\0")
                    .collect(joining());
            stdin.write(Base64.getMimeEncoder().encode(environ.getBytes(UTF_8)));
        }
    }

    private Result finish(Runnable meanwhile) throws IOException {
        try (Socket line = courier.accept()) {
            line.getOutputStream().write('\n');
            meanwhile.run();
            List<CourierMessage> messages = new String(line.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .map(text -> Json.parse(text, CourierMessage.class).orElseThrow())
                    .toList();
            return new Result(
                    supervisor.onExit().join().exitValue(), Files.readAllLines(root.resolve("log")), messages);
        }
    }

    private Result run(String script) throws IOException {
        start(script);
        return finish(() -> {});
    }

    private String filesIn(AgentResult result) {
        return filesIn(result.work(), result.submission().toDeliver().orElseThrow());
    }

    private String filesIn(FoundWork work, WorkLine line) {
        String bundles = work.lines().stream()
                .filter(each -> each.tip() != null)
                .map(each -> paths.bundle(each.tip()).toString())
                .collect(joining(" "));
        return Command.sh(root, """
                git init -q check; cd check; git fetch -q %s %s
                for bundle in %s; do git fetch -q $bundle HEAD:refs/$(basename $bundle); done
                git diff --name-status %2$s %s | xargs""".formatted(clone, start, bundles, line.tip()));
    }

    private static boolean isAlive(Path pidFile) throws IOException {
        return Files.exists(Path.of("/proc", Files.readString(pidFile).strip()));
    }

    @Test
    void bundlesOnlyTheNewCommitsAndCountsTheLeftovers() throws IOException {
        Result result = run(COMMIT + "; echo new > old.txt; touch b.txt c.log");

        assertThat(result.exitCode()).isZero();
        assertThat(result.marker().submission().uncommittedFiles()).isEqualTo(2);
        assertThat(filesIn(result.marker())).isEqualTo("A a.txt");
        assertThat(filesIn(result.marker().work(), result.marker().work().edits()))
                .isEqualTo("A a.txt A b.txt M old.txt");
        assertThat(Files.size(paths.bundle(result.marker().work().commits().tip())))
                .isLessThan(1000);
        assertThat(result.log())
                .containsExactly(
                        "{\"kind\":\"lifecycle\",\"phase\":\"agent\",\"status\":\"started\",\"tool\":\"exec\"}",
                        "{\"kind\":\"lifecycle\",\"phase\":\"agent\",\"status\":\"succeeded\",\"exitCode\":0}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                COMMIT + "; git checkout -q HEAD~",
                COMMIT + "; git checkout -q origin/ahead",
                "git checkout -qb mine; " + COMMIT
            })
    void deliversWhatTheAgentCommittedWhereverHeadEnds(String script) throws IOException {
        Command.sh(clone, "git update-ref refs/remotes/origin/ahead $(git commit-tree -p HEAD -m Theirs HEAD^{tree})");
        commitChanges = true;

        assertThat(filesIn(run(script + "; touch b.txt").marker())).isEqualTo("A a.txt A b.txt");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {COMMIT, "git worktree add -q ../other; cd ../other; " + COMMIT, "echo one > a.txt; git stash -qu"
            })
    void aCommitIsHandedOverWhileTheAgentRuns(String script) throws IOException {
        start(script + "; exec sleep 50");
        try (Socket line = courier.accept()) {
            line.getOutputStream().write('\n');
            String message = new BufferedReader(new InputStreamReader(line.getInputStream(), UTF_8)).readLine();
            FoundWork work = Json.parse(message, CourierMessage.Checkpoint.class)
                    .orElseThrow()
                    .work();

            assertThat(filesIn(work, work.lines().getFirst())).isEqualTo("A a.txt");
            assertThat(supervisor.isAlive()).isTrue();
        }
    }

    @Test
    void theCommitsAreHandedOverBeforeTheWorkingTreeIsRead() throws IOException {
        // Git waits for good on a FIFO in place of an ignore file.
        start(COMMIT + "; mkdir slow; mkfifo slow/.gitignore; touch slow/file; kill -TERM $PPID; sleep 50");
        try (Socket line = courier.accept()) {
            line.getOutputStream().write('\n');
            BufferedReader messages = new BufferedReader(new InputStreamReader(line.getInputStream(), UTF_8));
            FoundWork work = Json.parse(messages.readLine(), CourierMessage.Checkpoint.class)
                    .orElseThrow()
                    .work();

            assertThat(filesIn(work, work.commits())).isEqualTo("A a.txt");
        } finally {
            List<ProcessHandle> children = supervisor.descendants().toList();
            supervisor.destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @Test
    void theAgentGivesWayToTheSupervisor() throws IOException {
        assertThat(run("nice").log()).contains("19");
    }

    @Test
    void aResultFileAloneIsNoUndeliveredWork() throws IOException {
        output = new OutputPlan(
                OutputPlan.Format.STREAM_JSON,
                List.of(),
                false,
                List.of(new OutputPlan.Watch("e", "app/report.md")),
                null);

        assertThat(run("echo fine > report.md").marker().work()).isEqualTo(FoundWork.NONE);
    }

    @Test
    void aFileWhoseNameIsNoTextIsNotReportedAsChanged() throws IOException {
        start = Command.sh(clone, "echo x > $'Men\\374.txt'; git add -A; git commit -qm Odd; git rev-parse HEAD");

        assertThat(run(COMMIT).marker().work().edits()).isNull();
    }

    @Test
    void aBranchThatTheAgentOnlyLookedAtIsNotItsWork() throws IOException {
        Command.sh(clone, "git update-ref refs/remotes/origin/ahead $(git commit-tree -p HEAD -m Theirs HEAD^{tree})");

        assertThat(run("git checkout -q origin/ahead").marker().work().commits())
                .isNull();
    }

    @Test
    void commitChangesTakesOnlyWhatTheAgentTouched() throws IOException {
        start = Command.sh(clone, """
                echo 'id.txt ident' > .gitattributes; echo '$Id$' > id.txt; git add -A; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub
                git commit -qm Odd; rm id.txt; git checkout -q .; sleep 0.05; git rev-parse HEAD""");
        commitChanges = true;

        AgentResult result = run("rm old.txt; mkdir old.txt; echo in > old.txt/in; chmod +x big; touch .git/index.lock")
                .marker();

        assertThat(filesIn(result)).isEqualTo("M big D old.txt A old.txt/in");
        assertThat(Command.sh(
                        clone,
                        "git log -1 --format='%an %ce' " + result.work().edits().tip()))
                .isEqualTo("Bot bot@example.com");
    }

    @Test
    void leftoversThatAreTooLargeDoNotCostTheCommits() throws IOException {
        AgentResult result = run(COMMIT + "; truncate -s 1G build.out").marker();

        assertThat(filesIn(result)).isEqualTo("A a.txt");
        assertThat(result.work().edits().problem()).contains("left out", "build.out");
    }

    @Test
    void theStationsSecretsAndEachSpellingOfAGitTokenAreMasked() throws IOException {
        container.put("OF_STATION", "the-stations-own");
        assertThat(run("echo \"$OF_STATION spelt-in-base64\"").log()).contains("*** ***");
    }

    @Test
    void startsNoAgentUntilTheCourierGreets() throws IOException {
        start("touch ran");
        try (Socket line = courier.accept()) {
            await().during(Duration.ofMillis(500)).until(() -> !Files.exists(clone.resolve("ran")));
            line.getOutputStream().write('\n');
            await().until(() -> Files.exists(clone.resolve("ran")));
        }
    }

    @Test
    void thePromptAndVariablesArriveAsTypedAndSecretsAreMasked() throws IOException {
        container.putAll(Map.of(
                "POSTERN_SECRET_k",
                "secret-value-1\n",
                "POSTERN_SECRET_p",
                "line-one-1\nline-two-2\n",
                "FROM_RECIPE",
                "the Station's",
                "JAVA_TOOL_OPTIONS",
                "-Xbogus"));
        secrets = Map.of("API_KEY", "k", "PEM", "p");

        Result result =
                run("printf '%s|' \"$1\" \"$FROM_RECIPE\" \"$JAVA_TOOL_OPTIONS\" \"$API_KEY\" \"$PEM\" > seen; env");

        assertThat(clone.resolve("seen"))
                .content(UTF_8)
                .isEqualTo("Say \"$(hi)\" $$\n😀|$(x) é|-Xbogus|secret-value-1|line-one-1\nline-two-2\n|");
        assertThat(String.join("\n", result.log()))
                .contains("API_KEY=***")
                .doesNotContain("secret-value-1", "line-two-2", "POSTERN_SECRET", "LC_ALL");
    }

    @Test
    void watchedFilesComeBeforeTheLastEventAndNeverFromOutside() throws IOException {
        container.put("OF_STATION", "the-stations-own");
        output = new OutputPlan(
                OutputPlan.Format.STREAM_JSON,
                List.of(),
                false,
                Stream.of("app/ok", "app/near", "app/none", "app/large", "app/far", "app/via/log", "app/pipe", "app")
                        .map(path -> new OutputPlan.Watch("e", path))
                        .toList(),
                null);

        List<String> log =
                run("echo \"é $OF_STATION\" > ok; ln -s ok near; head -c 131073 /dev/zero > large; ln -s /etc/passwd far; ln -s ../.. via; mkfifo pipe; echo '*' > .git/info/exclude")
                        .log();

        assertThat(Event.all(String.join("\n", log), Event.File.class))
                .map(file ->
                        file.reason() == null ? file.content() : file.reason().value())
                .containsExactly(
                        "é ***\n",
                        "é ***\n",
                        "missing",
                        "too-large",
                        "unreadable",
                        "unreadable",
                        "unreadable",
                        "unreadable");
        assertThat(log.getLast()).contains("succeeded");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"n":1}   | 0 | "structured_output":{"n":1}
        {"n":"x"} | 1 | does not meet output.schema: $.n: string found, integer expected
        one       | 1 | is not JSON
        """)
    void theResultMustMeetTheSchema(String lastLine, int exitCode, String said) throws IOException {
        output = new OutputPlan(
                OutputPlan.Format.JSON, List.of(), false, List.of(), "{\"properties\":{\"n\":{\"type\":\"integer\"}}}");

        Result result = run("echo '{}'; echo '" + lastLine + "'; echo");

        assertThat(result.marker().exitCode()).isEqualTo(exitCode);
        assertThat(result.log().get(result.log().size() - 2))
                .startsWith("{\"type\":\"result\"")
                .contains(said);
    }

    @Test
    void namesAMissingSecretKey() throws IOException {
        secrets = Map.of("API_KEY", "my-key");

        Result result = run("touch ran");

        assertThat(result.log().getLast()).contains("has no key my-key");
        assertThat(clone.resolve("ran")).doesNotExist();
    }

    @Test
    void passesOnTheExitCodeAndStillBundles() throws IOException {
        Result result = run(COMMIT + "; exit 7");

        assertThat(filesIn(result.marker())).isEqualTo("A a.txt");

        assertThat(List.of(result.exitCode(), result.marker().exitCode())).containsOnly(7);
    }

    @Test
    void theDeadlineEndsAnAgentThatIgnoresSigterm() throws IOException {
        deadlineSeconds = 2;

        Result result = run("trap '' TERM; echo $$ > pid; while :; do sleep 1; done");

        assertThat(List.of(result.exitCode(), result.marker().exitCode())).containsOnly(124);
        assertThat(result.log().getLast()).contains("deadline");
        assertThat(isAlive(clone.resolve("pid"))).isFalse();
    }

    @Test
    void sigtermReachesTheAgentAndFailsTheRunWhateverItsExitCode() throws IOException {
        start("trap 'echo told; exit 0' TERM; touch ready; sleep 50 & wait");

        Result result = finish(() -> {
            await().until(() -> Files.exists(clone.resolve("ready")));
            supervisor.toHandle().destroy();
        });

        assertThat(List.of(result.exitCode(), result.marker().exitCode())).containsOnly(143);
        assertThat(result.log()).contains("told");
    }

    @Test
    void reapsOrphansAndKillsWhatTheAgentLeavesRunning() throws IOException {
        Result result = run("""
                (sleep 0.1 & echo $! > short.log); (setsid sleep 50 & echo $! > long.log)
                for i in $(seq 100); do test -e /proc/$(cat short.log) || exit 0; sleep 0.1; done; exit 1""");

        assertThat(result.exitCode()).isZero();
        assertThat(isAlive(clone.resolve("long.log"))).isFalse();
    }

    @Test
    void withoutGitItCommitsTheEditsAndRunsNothingThatTheClonePlants() throws IOException {
        container.put("PATH", root.resolve("empty").toString());

        Result result = run("""
                export PATH=/usr/bin:/bin; rm old.txt; echo é > é.txt; touch skipped.log
                printf '#!/bin/sh\\ntouch %s/planted\\ncat' > .git/evil; chmod +x .git/evil; mkdir -p .git/info .git/hooks
                for hook in pre-commit commit-msg post-commit; do cp .git/evil .git/hooks/$hook; done
                git config filter.evil.clean "$PWD/.git/evil"; git config core.fsmonitor "$PWD/.git/evil"
                echo '* filter=evil' > .git/info/attributes""".formatted(root));

        assertThat(filesIn(result.marker())).isEqualTo("D old.txt A \\303\\251.txt");
        assertThat(root.resolve("planted")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mv .git ../elsewhere; ln -s ../elsewhere .git", "rm -rf .git; git init -q"})
    void aRepointedGitFolderRedirectsNothing(String script) throws IOException {
        Result result = run(COMMIT + "; " + script);

        assertThat(result.marker().submission().obstacle()).contains(".git has been removed or replaced");
    }

    @Test
    void aLinkInTheOutboxIsReplacedAndNotFollowed() throws IOException {
        Result result = run(COMMIT + "; mkdir ../kept; touch ../kept/file; ln -sfn $PWD/../kept "
                + paths.bundle("$(git rev-parse HEAD)"));

        assertThat(filesIn(result.marker())).isEqualTo("A a.txt");
        assertThat(paths.workspace().resolve("kept/file")).exists();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                " {\"kind\":\"lifecycle\"}",
                "{\"kind\":\"delivery\",\"kind\":\"x\"}",
                "{\"\\u006bind\":\"chunk\"} x",
                "x\r{\"kind\":\"delivery\"}"
            })
    void noSpellingOfOurEventsPassesAsOne(String line) throws IOException {
        container.put("LINE", line);

        assertThat(run("printf '%s\\n' \"$LINE\"").log().get(1)).isEqualTo(Json.write(line));
    }

    @Test
    void outputPassesThroughInBoundedMemoryButCannotImitateOurEvents() throws IOException {
        Result result = run("""
                echo '{"type":"own"}'; echo '{"kind":"delivery","status":"opened"}'; printf 'bad \\377\\n'
                head -c 100000000 /dev/zero | tr '\\0' x""");

        assertThat(result.exitCode()).isZero();
        assertThat(result.log().subList(1, 5))
                .containsExactly(
                        "{\"type\":\"own\"}",
                        Json.write("{\"kind\":\"delivery\",\"status\":\"opened\"}"),
                        "bad \uFFFD",
                        "x".repeat(OutputLines.MAX_LINE_BYTES + 1) + OutputLines.CUT);
    }
}
