package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.text.Json;
import dev.postern.init.RunFolders;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.kit.StagedGit;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.Submission;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.Policy;
import dev.postern.sinks.EventLog;
import dev.postern.supervisor.confinement.ProcessStarter;
import dev.postern.supervisor.workspace.DeliveredClone;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Runs the courier on the volumes that init prepared. The test acts as the agent and the supervisor. */
public final class CourierRun extends RunFolders {
    public final String uid = UUID.randomUUID().toString();
    public String title = "Fix it";
    public List<String> body = List.of("", "");
    public List<String> labels = List.of();
    public List<String> reviewers = List.of();
    public String summary = "";
    public int exitCode;
    public Double costUsd;
    public boolean commitChanges;
    public Policy policy = Policy.DEFAULT;
    public long resultTimeoutSeconds = 30;

    /** Runs the courier as a process, with the heap and the compiler that it has in a pod. */
    public boolean asProcess;

    private volatile Courier courier;

    public CourierRun(Path root, GitHubStandIn github) throws IOException {
        super(root, github);
    }

    public void addRunSecret(String key, String value) throws IOException {
        Files.writeString(
                Files.createDirectories(paths.scannedSecrets().resolve("agent-secrets"))
                        .resolve(key),
                value);
    }

    /** Runs init, the agent's script, and the delivery of what the script committed. */
    public Event.Delivery run(String script) throws IOException {
        assertThat(init().reason()).isNull();
        agent(script);
        return deliver();
    }

    public Event.Delivery deliver() throws IOException {
        return courier(bundle());
    }

    /** Runs init, the agent's script, the supervisor's real search for the work, and the courier. */
    public Event.Delivery supervise(String script) throws IOException {
        StagedGit.stage();
        assertThat(init().reason()).isNull();
        try (DeliveredClone clone = new DeliveredClone(
                paths.workspace().resolve("app"),
                initResult(),
                Author.DEFAULT,
                Set.of(),
                paths,
                ProcessStarter.UNCONFINED)) {
            agent(script);
            Submission found = clone.finish(exitCode == 0, commitChanges, Duration.ofMinutes(1));
            return courier(new AgentResult(exitCode, summary, found));
        }
    }

    public AgentResult bundle() throws IOException {
        return resultFor(bundleHead().tip());
    }

    /** Like the supervisor, it makes no deltas of large files. */
    public WorkLine bundleHead() throws IOException {
        String tip = agent("git rev-parse HEAD");
        agent("git -c core.bigFileThreshold=4m bundle create -q " + paths.bundle(tip) + " "
                + initResult().checkout().start() + "..HEAD");
        return WorkLine.bundled("the commits", tip);
    }

    public AgentResult resultFor(String commit) {
        return new AgentResult(
                exitCode,
                summary,
                Submission.ofCommits(new FoundWork(WorkLine.bundled("the commits", commit), null, List.of())),
                costUsd);
    }

    /** Runs the courier, sends it these messages, and closes the channel. */
    public Event.Delivery courier(CourierMessage... messages) throws IOException {
        return courier(channel -> {
            for (CourierMessage message : messages) {
                send(channel, message);
            }
            channel.close();
        });
    }

    public static void send(Socket channel, CourierMessage message) throws IOException {
        channel.getOutputStream().write((Json.write(message) + "\n").getBytes(UTF_8));
    }

    public interface SupervisorScript {
        void run(Socket channel) throws IOException;
    }

    public Event.Delivery courier(SupervisorScript supervisor) throws IOException {
        int port = Server.freePort();
        CompletableFuture<Integer> exitCode = startCourier(new CourierPlan.FromSupervisor(port, resultTimeoutSeconds));
        try (Socket channel = await().atMost(Duration.ofMinutes(1))
                .failFast(
                        () -> assertThat(exitCode).as(() -> log.toString(UTF_8)).isNotDone())
                .pollInterval(Duration.ofMillis(5))
                .ignoreExceptions()
                .until(() -> new Socket(InetAddress.getLoopbackAddress(), port), Socket::isConnected)) {
            assertThat(channel.getInputStream().read()).isEqualTo('\n');
            supervisor.run(channel);
            return reportedDelivery(exitCode.join());
        }
    }

    /** Delivers the work that another run's courier wrote to its log. */
    public Event.Delivery redeliver(CourierRun original, KeptWork kept) throws IOException {
        for (KeptFile file : KeptFile.values()) {
            Files.write(
                    Files.createDirectories(paths.kept()).resolve(file.key()),
                    original.kept(file).orElseThrow());
        }
        return redeliver(kept);
    }

    public Event.Delivery redeliver(KeptWork kept) throws IOException {
        ref = kept.start();
        redelivery = true;
        assertThat(init().reason()).isNull();
        return reportedDelivery(startCourier(new CourierPlan.FromKeptWork(
                        "secret",
                        kept.start(),
                        kept.commit(),
                        kept.withoutEdits(),
                        Stream.ofNullable(kept.reason()).toList(),
                        null))
                .join());
    }

    public Optional<byte[]> kept(KeptFile file) {
        return file.readFrom(log.toString(UTF_8));
    }

    /** Does what the pod's SIGTERM does. */
    public void stopCourier() {
        courier.stop();
    }

    private CompletableFuture<Integer> startCourier(CourierPlan.Source source) throws IOException {
        CourierPlan.PullRequest pullRequest =
                new CourierPlan.PullRequest(targetRef(), title, body, true, labels, reviewers, followsUp);
        Files.writeString(
                paths.plan(),
                Json.write(new CourierPlan(
                        "ns/run",
                        uid,
                        source,
                        remote(url),
                        ref,
                        branches,
                        pullRequest,
                        policy,
                        network,
                        timeoutSeconds)));
        courier = new Courier(paths, new EventLog(log));
        return CompletableFuture.supplyAsync(
                asProcess ? this::courierProcess : courier::run,
                task -> Thread.ofPlatform().start(task));
    }

    private int courierProcess() {
        Command courier = Command.run(
                paths.root(),
                Map.of(),
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xmx153m",
                "-Dpostern.root=" + paths.root(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
        log.writeBytes(courier.output().getBytes(UTF_8));
        return courier.exitCode();
    }

    private Event.Delivery reportedDelivery(int exitCode) throws IOException {
        Event.Delivery event = Event.last(log.toString(UTF_8), Event.Delivery.class)
                .orElseThrow(() -> new AssertionError(log.toString(UTF_8)));
        assertThat(Event.last(Files.readString(paths.terminationMessage()), Event.Delivery.class))
                .contains(event);
        assertThat(exitCode).isEqualTo(event.status() == Event.Delivery.Outcome.FAILED ? 1 : 0);
        assertThat(log.toString(UTF_8)).doesNotContain(GitHubStandIn.TOKEN, "ghs_");
        return event;
    }
}
