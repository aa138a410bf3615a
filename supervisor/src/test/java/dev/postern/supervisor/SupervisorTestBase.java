package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Json;
import dev.postern.kit.Command;
import dev.postern.kit.StagedGit;
import dev.postern.protocol.command.EnvironmentPlan;
import dev.postern.protocol.command.ShellStep;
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
import dev.postern.supervisor.confinement.ProcessStarter;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The supervisor as a process, with a shell script for an agent. The test plays init and the courier. */
@Timeout(60)
abstract class SupervisorTestBase {
    static final String COMMIT = "echo one > a.txt; git add -A; git commit -qm 'Add a'";

    @TempDir
    Path root;

    @AutoClose
    ServerSocket courier;

    PodPaths paths;
    Path clone;
    String start;
    Process supervisor;

    final Map<String, String> container = new HashMap<>(Map.of("PATH", "/usr/bin:/bin"));
    Map<String, String> secrets = Map.of();
    OutputPlan output = OutputPlan.DEFAULT;
    long deadlineSeconds = 50;
    boolean commitChanges;
    List<String> setup = List.of();
    List<String> allowedHosts = List.of();
    Path gitRuntime;
    ProcessStarter starter = ProcessStarter.UNCONFINED;

    record Result(int exitCode, List<String> log, List<CourierMessage> messages) {
        AgentResult agentResult() {
            return (AgentResult) messages.getLast();
        }
    }

    InitResult.BaseMerge merge;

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

    void start(String script) throws IOException {
        AgentPlan.Delivery delivery = new AgentPlan.Delivery(
                new Branches("agent/run", "main"),
                new Author("Bot", "bot@example.com"),
                commitChanges,
                "",
                List.of(),
                1,
                courier.getLocalPort());
        CliPlan cli = CliPlan.ofCommand("exec", List.of("/bin/sh", "-c", script, "agent"));
        Files.writeString(
                paths.plan(),
                Json.write(new AgentPlan(
                        cli,
                        "app",
                        new EnvironmentPlan(Map.of("FROM_RECIPE", "$(x) é"), secrets, List.of("OF_STATION"), List.of()),
                        setup.isEmpty() ? null : new ShellStep(ShellStep.SETUP, setup, 50),
                        List.of(),
                        deadlineSeconds,
                        output,
                        allowedHosts,
                        delivery,
                        null)));
        Files.writeString(paths.prompt(), "Say \"$(hi)\" $$\n😀");
        Files.writeString(
                paths.initResult(),
                Json.write(new InitResult(
                        new Checkout(URI.create("https://example.com/a/b"), delivery.branches(), start, start),
                        "",
                        List.of(),
                        Map.of(),
                        List.of("spelt-in-base64"),
                        Map.of(),
                        "",
                        merge)));
        supervisor = starter.start(new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx32m",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Dpostern.root=" + root,
                        "-D" + StagedGit.PROPERTY + "=" + (gitRuntime == null ? StagedGit.stage() : gitRuntime),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(root.resolve("log").toFile())::start);
        try (OutputStream stdin = supervisor.getOutputStream()) {
            String environ = container.entrySet().stream()
                    .map(variable -> variable + "\0")
                    .collect(joining());
            stdin.write(Base64.getMimeEncoder().encode(environ.getBytes(UTF_8)));
        }
    }

    Result finish(Runnable meanwhile) throws IOException {
        try (Socket channel = courier.accept()) {
            channel.getOutputStream().write('\n');
            meanwhile.run();
            List<CourierMessage> messages = new String(channel.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .map(text -> Json.parse(text, CourierMessage.class).orElseThrow())
                    .toList();
            return new Result(
                    supervisor.onExit().join().exitValue(), Files.readAllLines(root.resolve("log")), messages);
        }
    }

    Result run(String script) throws IOException {
        start(script);
        return finish(() -> {});
    }

    String filesIn(AgentResult result) {
        return filesIn(result.work(), result.submission().toDeliver().orElseThrow());
    }

    String filesIn(FoundWork work, WorkLine line) {
        String bundles = work.lines().stream()
                .filter(each -> each.tip() != null)
                .map(each -> paths.bundle(each.tip()).toString())
                .collect(joining(" "));
        return Command.sh(root, """
                git init -q check; cd check; git fetch -q %s %s
                for bundle in %s; do git fetch -q $bundle HEAD:refs/$(basename $bundle); done
                git diff --name-status %2$s %s | xargs""".formatted(clone, start, bundles, line.tip()));
    }
}
