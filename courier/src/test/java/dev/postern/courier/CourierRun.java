package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.text.Json;
import dev.postern.init.RunFolders;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.kit.StagedGit;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.event.AgentReply;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.CourierReply;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.Submission;
import dev.postern.protocol.message.VerifierReply;
import dev.postern.protocol.message.VerifierRequest;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.Policy;
import dev.postern.protocol.plan.TextTemplate;
import dev.postern.sinks.EventLog;
import dev.postern.supervisor.confinement.ProcessStarter;
import dev.postern.supervisor.workspace.DeliveredClone;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Runs the courier on the volumes that init prepared. The test acts as the agent and the supervisor. */
public final class CourierRun extends RunFolders {
    /** The exit code with which a check of {@link #verifyWith} takes the verifier down. */
    public static final int VERIFIER_DIES = 99;

    public final List<String> verifiedCommits = new CopyOnWriteArrayList<>();
    public final List<CourierReply.Again> feedback = new ArrayList<>();

    /** What the supervisor does if it is offered more rounds than it has scripts. */
    public SupervisorScript afterLastScript = Socket::close;

    public int exitCodeAfterFeedback;
    public String page;
    public boolean draft = true;
    public final String uid = UUID.randomUUID().toString();
    public TextTemplate title = TextTemplate.of("Fix it");
    public TextTemplate body = TextTemplate.of(TextTemplate.Slot.SUMMARY);
    public CourierPlan.Commits commits = CourierPlan.Commits.DEFAULT;
    public CourierPlan.Verifier verifier;
    public int maxRounds = 1;
    public List<String> labels = List.of();
    public List<String> reviewers = List.of();
    public String summary = "";
    public int exitCode;
    public Double costUsd;
    public AgentReply agentReply = AgentReply.NONE;
    public boolean foreign;
    public boolean hold;
    public boolean commitChanges;
    public Policy policy = Policy.DEFAULT;
    public long resultTimeoutSeconds = 30;

    /** Runs the courier as a process, with the heap and the compiler that it has in a pod. */
    public boolean asProcess;

    public ArchiveAccess archive;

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
        try (DeliveredClone clone = deliveredClone()) {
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
                costUsd,
                agentReply);
    }

    /** Gives the recipe one check, and plays a verifier in which it passes if this script does in a checkout of the commit. */
    public void verifyWith(String script, boolean draftOnFailure) {
        int port = Server.freePort();
        verifier = new CourierPlan.Verifier(
                port, null, List.of(new ShellStep("test", List.of(script), 60)), 60, draftOnFailure);
        Thread.ofPlatform().daemon().start(() -> {
            try (ControlChannel channel = ControlChannel.connect(port, () -> false)) {
                while (channel.receive(VerifierRequest.class).orElse(null)
                        instanceof VerifierRequest.Verify(int round, String commit)) {
                    verifiedCommits.add(commit);
                    channel.send(new VerifierReply.Progress(Event.Check.started(round, "test")));
                    Command check = Command.run(
                            Files.createTempDirectory(paths.root(), "check"),
                            Map.of(),
                            "sh",
                            "-c",
                            "git --git-dir %s archive %s | tar -x; %s"
                                    .formatted(paths.baseRepository(), commit, script));
                    if (check.exitCode() == VERIFIER_DIES) {
                        return;
                    }
                    channel.send(new VerifierReply.Progress(
                            check.exitCode() == 0
                                    ? new Event.Check(
                                            round, "test", Event.Lifecycle.Progress.SUCCEEDED, 75L, null, null, null)
                                    : new Event.Check(
                                            round,
                                            "test",
                                            Event.Lifecycle.Progress.FAILED,
                                            2L,
                                            "failed",
                                            null,
                                            check.output())));
                    channel.send(new VerifierReply.Done());
                }
            } catch (RunFailure | IOException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    /** Runs init and the courier, and plays a supervisor whose agent runs the next of these scripts in each round that it gets. */
    public Event.Delivery rounds(String... scripts) throws IOException {
        StagedGit.stage();
        assertThat(init().reason()).isNull();
        try (DeliveredClone clone = deliveredClone()) {
            return courier(channel -> {
                BufferedReader replies = new BufferedReader(new InputStreamReader(channel.getInputStream(), UTF_8));
                for (String script : scripts) {
                    agent(script);
                    clone.deleteEmptiedConflicts();
                    int code = feedback.isEmpty() ? 0 : exitCodeAfterFeedback;
                    Submission found = clone.finish(code == 0, commitChanges, Duration.ofMinutes(1));
                    send(channel, new AgentResult(code, code == 0 ? summary : "", found, costUsd, agentReply));
                    CourierReply reply = replies.lines()
                            .map(line -> Json.parse(line, CourierReply.class).orElseThrow())
                            .filter(each -> !(each instanceof CourierReply.Progress))
                            .findFirst()
                            .orElse(null);
                    if (!(reply instanceof CourierReply.Again again)) {
                        return;
                    }
                    feedback.add(again);
                    if (again instanceof CourierReply.Refused) {
                        clone.markRefused(found.work());
                    }
                }
                afterLastScript.run(channel);
            });
        }
    }

    private DeliveredClone deliveredClone() throws IOException {
        return new DeliveredClone(
                paths.workspace().resolve("app"),
                initResult(),
                Author.DEFAULT,
                Set.of(),
                paths,
                ProcessStarter.UNCONFINED);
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
        CompletableFuture<Integer> exitCode =
                startCourier(new CourierPlan.FromSupervisor(port, resultTimeoutSeconds, maxRounds));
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
                        null,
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

    /** For a courier that ends before the supervisor connects. */
    public Event.Delivery courierAlone() throws IOException {
        return reportedDelivery(startCourier(new CourierPlan.FromSupervisor(Server.freePort(), 1, 1))
                .join());
    }

    private CompletableFuture<Integer> startCourier(CourierPlan.Source source) throws IOException {
        CourierPlan.PullRequest pullRequest =
                new CourierPlan.PullRequest(targetRef(), title, body, draft, labels, reviewers, followsUp, foreign);
        Files.writeString(
                paths.plan(),
                Json.write(new CourierPlan(
                        "ns/run",
                        uid,
                        page,
                        source,
                        remote(url),
                        ref,
                        branches,
                        pullRequest,
                        commits,
                        policy,
                        verifier,
                        hold,
                        "sonnet",
                        network,
                        timeoutSeconds)));
        courier = new Courier(paths, new EventLog(log), archive);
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
