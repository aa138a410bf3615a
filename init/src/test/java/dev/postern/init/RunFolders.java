package dev.postern.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.courier.Courier;
import dev.postern.kit.Command;
import dev.postern.kit.GitHubStandIn;
import dev.postern.kit.Server;
import dev.postern.protocol.Author;
import dev.postern.protocol.Branches;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.CredentialSource;
import dev.postern.protocol.Event;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.Handover;
import dev.postern.protocol.InitPlan;
import dev.postern.protocol.Json;
import dev.postern.protocol.Marker;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.Remote;
import dev.postern.protocol.RepoName;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A run's volumes as folders, with init and the courier run on them against the GitHub stand-in. The test plays the supervisor. */
final class RunFolders {
    private static final RepoName APP = new RepoName("acme", "app");

    final PodPaths paths;
    final ByteArrayOutputStream log = new ByteArrayOutputStream();

    String url;
    CredentialSource credential = new CredentialSource.Token("TOKEN");
    String ref;
    Branches branches = new Branches("agent/run", "main");
    RepoName target = APP;
    String title = "Fix it";
    String summary = "";
    long backstopSeconds = 30;

    private final GitHubStandIn github;

    RunFolders(Path root, GitHubStandIn github) throws IOException {
        this.paths = new PodPaths(root);
        this.github = github;
        this.url = github.cloneUrl("acme/app");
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

    private Remote remote() {
        return new Remote(URI.create(url), RepoName.of(URI.create(url)).orElseThrow(), credential);
    }

    Event.Lifecycle init() throws IOException {
        return init(new InitPlan(
                List.of(new InitPlan.Clone(remote(), "app", ref, "MY-TOKEN")), branches, Author.DEFAULT, List.of()));
    }

    Event.Lifecycle init(InitPlan plan) throws IOException {
        Files.writeString(paths.plan(), Json.write(plan));
        int exitCode = new Init(paths, new EventLog(log)).run();
        Event.Lifecycle last =
                Event.last(log.toString(UTF_8), Event.Lifecycle.class).orElseThrow();
        assertThat(last.exitCode()).isEqualTo(exitCode);
        return last;
    }

    Handover handover() throws IOException {
        return Json.read(paths.handover(), Handover.class);
    }

    /** Runs a script in the clone. */
    String agent(String script) {
        return Command.sh(paths.workspace().resolve("app"), script);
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

    Marker bundle() throws IOException {
        agent("git bundle create -q " + paths.bundle() + " " + handover().start() + "..HEAD");
        return marker(agent("git rev-parse HEAD"));
    }

    Marker marker(String commit) {
        return new Marker(0, commit, summary, 0, null);
    }

    Event.Delivery courier(Marker marker) throws IOException {
        return courier(line -> {
            line.getOutputStream().write(Json.write(marker).getBytes(UTF_8));
            line.close();
        });
    }

    interface SupervisorPart {
        void play(Socket line) throws IOException;
    }

    Event.Delivery courier(SupervisorPart supervisor) throws IOException {
        int port = Server.freePort();
        CourierPlan.PullRequest pullRequest =
                new CourierPlan.PullRequest(URI.create(github.apiUrl()), target, title, true);
        Files.writeString(
                paths.plan(),
                Json.write(new CourierPlan("ns/run", remote(), ref, branches, pullRequest, port, backstopSeconds)));
        CompletableFuture<Integer> exitCode = CompletableFuture.supplyAsync(
                () -> new Courier(paths, new EventLog(log)).run(),
                task -> Thread.ofPlatform().start(task));
        try (Socket line = await().pollInterval(Duration.ofMillis(5))
                .ignoreExceptions()
                .until(() -> new Socket(InetAddress.getLoopbackAddress(), port), Socket::isConnected)) {
            assertThat(line.getInputStream().read()).isEqualTo('\n');
            supervisor.play(line);
            exitCode.join();
        }
        Event.Delivery event =
                Event.last(log.toString(UTF_8), Event.Delivery.class).orElseThrow();
        assertThat(Event.last(Files.readString(paths.terminationMessage()), Event.Delivery.class))
                .contains(event);
        assertThat(exitCode.join()).isEqualTo(event.status() == Event.Delivery.Outcome.FAILED ? 1 : 0);
        assertThat(log.toString(UTF_8)).doesNotContain(GitHubStandIn.TOKEN);
        return event;
    }
}
