package dev.postern.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.net.NetworkSettings;
import dev.postern.common.text.Json;
import dev.postern.courier.Courier;
import dev.postern.kit.Command;
import dev.postern.kit.GitHubApps;
import dev.postern.kit.GitHubStandIn;
import dev.postern.kit.Server;
import dev.postern.kit.StagedGit;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.event.KeptWorkChunks;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.Policy;
import dev.postern.protocol.plan.Remote;
import dev.postern.protocol.plan.RepoName;
import dev.postern.sinks.EventLog;
import dev.postern.supervisor.workspace.DeliveredClone;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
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
import java.util.stream.Stream;

/** A run's volumes as folders, with init and the courier run on them against the GitHub stand-in. The test plays the supervisor. */
final class RunFolders {
    final PodPaths paths;
    final ByteArrayOutputStream log = new ByteArrayOutputStream();

    String url;
    String apiUrl;
    CredentialSource credential = new CredentialSource.Token("TOKEN");
    String ref;
    Integer depth;
    boolean submodules;
    boolean continueBranch;
    boolean generatedBranch;
    boolean followsUp;
    boolean redelivery;
    final String uid = UUID.randomUUID().toString();
    List<InitPlan.Clone> otherClones = List.of();
    Branches branches = new Branches("agent/run", "main");
    RepoName target = new RepoName("acme", "app");
    String title = "Fix it";
    List<String> body = List.of("", "");
    List<String> labels = List.of();
    List<String> reviewers = List.of();
    String summary = "";
    int exitCode;
    boolean commitChanges;
    Policy policy = Policy.DEFAULT;
    NetworkSettings network = NetworkSettings.DIRECT;
    long backstopSeconds = 30;
    long timeoutSeconds = 60;

    /** Runs the courier as a process, with the heap and the compiler that it has in a pod. */
    boolean confined;

    volatile Courier courier;

    RunFolders(Path root, GitHubStandIn github) throws IOException {
        this.paths = new PodPaths(root);
        this.url = github.cloneUrl("acme/app");
        this.apiUrl = github.apiUrl();
        for (Path folder : List.of(
                paths.workspace(),
                paths.plans(),
                paths.secrets(),
                paths.stage(),
                paths.outbox(),
                paths.courier(),
                paths.terminationMessage().getParent())) {
            Files.createDirectories(folder);
        }
        Files.writeString(paths.secrets().resolve("TOKEN"), GitHubStandIn.TOKEN + "\n");
    }

    void watch(String key, String value) throws IOException {
        Files.writeString(
                Files.createDirectories(paths.watched().resolve("agent-secrets"))
                        .resolve(key),
                value);
    }

    void useApp() throws IOException {
        Files.writeString(paths.secrets().resolve("APP_KEY"), GitHubApps.privateKey());
        credential = new CredentialSource.App(Integer.toString(GitHubApps.ID), "APP_KEY", URI.create(apiUrl));
    }

    Remote remote(String at) {
        return new Remote(URI.create(at), RepoName.of(URI.create(at)).orElseThrow(), credential);
    }

    Event.Lifecycle init() throws IOException {
        List<InitPlan.Clone> clones = new ArrayList<>(otherClones);
        clones.addFirst(new InitPlan.Clone(remote(url), "app", ref, depth, submodules, "MY-TOKEN"));
        InitPlan.Delivery delivery = branches == null
                ? null
                : new InitPlan.Delivery(
                        branches,
                        continueBranch,
                        generatedBranch,
                        ref,
                        URI.create(apiUrl),
                        target,
                        followsUp,
                        redelivery);
        return init(new InitPlan(clones, delivery, Author.DEFAULT, List.of(), network, timeoutSeconds));
    }

    Event.Lifecycle init(InitPlan plan) throws IOException {
        Files.writeString(paths.plan(), Json.write(plan));
        int exitCode = new Init(paths, new EventLog(log)).run();
        Event.Lifecycle last =
                Event.last(log.toString(UTF_8), Event.Lifecycle.class).orElseThrow();
        assertThat(last.exitCode()).isEqualTo(exitCode);
        return last;
    }

    InitResult handover() throws IOException {
        return Json.read(paths.handover(), InitResult.class);
    }

    /** Runs a script in the clone, in which {@code commit} commits everything. */
    String agent(String script) {
        return Command.sh(paths.workspace().resolve("app"), ForgeFixture.HELPERS + script);
    }

    /** Init, the agent's script, and the delivery of what it committed. */
    Event.Delivery run(String script) throws IOException {
        assertThat(init().reason()).isNull();
        agent(script);
        return deliver();
    }

    Event.Delivery deliver() throws IOException {
        return courier(bundle());
    }

    /** Init, the agent's script, the supervisor's own search for the work, and the courier. */
    Event.Delivery supervise(String script) throws IOException {
        StagedGit.stage();
        assertThat(init().reason()).isNull();
        try (DeliveredClone clone =
                new DeliveredClone(paths.workspace().resolve("app"), handover(), Author.DEFAULT, Set.of(), paths)) {
            agent(script);
            DeliveredClone.Result found = clone.finish(exitCode == 0, commitChanges, Duration.ofMinutes(1));
            return courier(new AgentResult(
                    exitCode, summary, found.work(), commitChanges, found.uncommittedFiles(), found.obstacle()));
        }
    }

    AgentResult bundle() throws IOException {
        return marker(bundleHead().tip());
    }

    /** Like the supervisor, it makes no deltas of large files. */
    WorkLine bundleHead() throws IOException {
        String tip = agent("git rev-parse HEAD");
        agent("git -c core.bigFileThreshold=4m bundle create -q " + paths.bundle(tip) + " "
                + handover().checkout().start() + "..HEAD");
        return new WorkLine("the commits", tip, null);
    }

    AgentResult marker(String commit) {
        return new AgentResult(
                exitCode,
                summary,
                new FoundWork(new WorkLine("the commits", commit, null), null, List.of()),
                false,
                0,
                null);
    }

    /** Sends these, and closes the line. */
    Event.Delivery courier(CourierMessage... messages) throws IOException {
        return courier(line -> {
            for (CourierMessage message : messages) {
                send(line, message);
            }
            line.close();
        });
    }

    static void send(Socket line, CourierMessage message) throws IOException {
        line.getOutputStream().write((Json.write(message) + "\n").getBytes(UTF_8));
    }

    interface SupervisorPart {
        void play(Socket line) throws IOException;
    }

    Event.Delivery courier(SupervisorPart supervisor) throws IOException {
        int port = Server.freePort();
        CompletableFuture<Integer> exitCode = startCourier(new CourierPlan.Supervisor(port, backstopSeconds));
        try (Socket line = await().atMost(Duration.ofMinutes(1))
                .failFast(
                        () -> assertThat(exitCode).as(() -> log.toString(UTF_8)).isNotDone())
                .pollInterval(Duration.ofMillis(5))
                .ignoreExceptions()
                .until(() -> new Socket(InetAddress.getLoopbackAddress(), port), Socket::isConnected)) {
            assertThat(line.getInputStream().read()).isEqualTo('\n');
            supervisor.play(line);
            return verdict(exitCode.join());
        }
    }

    /** Delivers the work that another run's courier wrote to its log. */
    Event.Delivery redeliver(RunFolders original, KeptWork kept) throws IOException {
        for (String file : List.of(KeptWork.BUNDLE, KeptWork.SUMMARY)) {
            Files.write(
                    Files.createDirectories(paths.kept()).resolve(file),
                    original.kept(file).orElseThrow());
        }
        return redeliver(kept);
    }

    Event.Delivery redeliver(KeptWork kept) throws IOException {
        ref = kept.start();
        redelivery = true;
        assertThat(init().reason()).isNull();
        return verdict(startCourier(new CourierPlan.Kept(
                        "secret",
                        kept.start(),
                        kept.commit(),
                        kept.withoutEdits(),
                        Stream.ofNullable(kept.reason()).toList()))
                .join());
    }

    Optional<byte[]> kept(String file) {
        return KeptWorkChunks.join(log.toString(UTF_8), file);
    }

    private CompletableFuture<Integer> startCourier(CourierPlan.Source source) throws IOException {
        CourierPlan.PullRequest pullRequest = new CourierPlan.PullRequest(
                URI.create(apiUrl), target, title, body, true, labels, reviewers, followsUp);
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
                confined ? this::courierProcess : courier::run,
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
                Main.class.getName(),
                "courier");
        log.writeBytes(courier.output().getBytes(UTF_8));
        return courier.exitCode();
    }

    private Event.Delivery verdict(int exitCode) throws IOException {
        Event.Delivery event = Event.last(log.toString(UTF_8), Event.Delivery.class)
                .orElseThrow(() -> new AssertionError(log.toString(UTF_8)));
        assertThat(Event.last(Files.readString(paths.terminationMessage()), Event.Delivery.class))
                .contains(event);
        assertThat(exitCode).isEqualTo(event.status() == Event.Delivery.Outcome.FAILED ? 1 : 0);
        assertThat(log.toString(UTF_8)).doesNotContain(GitHubStandIn.TOKEN, "ghs_");
        return event;
    }
}
