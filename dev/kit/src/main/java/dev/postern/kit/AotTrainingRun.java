package dev.postern.kit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.common.text.Json;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.command.EnvironmentPlan;
import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.model.ModelApi;
import dev.postern.protocol.model.ModelPlan;
import dev.postern.protocol.model.ModelPrice;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.InputPlan;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.Policy;
import dev.postern.protocol.plan.SinkPlan;
import dev.postern.protocol.plan.TextTemplate;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.Remote;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Performs one whole run while the agent image is built, so that each program records an AOT cache. With that cache,
 * a JVM starts in a fraction of the time and memory.
 */
public final class AotTrainingRun {
    private static final Path RUNTIME = PodPaths.POD.installation().resolve("runtime");
    private static final Branches BRANCHES = new Branches("agent/run", "main");

    /** It stands in for Claude Code. */
    private static final String AGENT = """
            #!/bin/sh
            seq 101 > a.txt; git commit -am Edit; sleep 1; touch b.txt
            printf '%s\\n' '{"type":"result","is_error":false,"result":"Title: Edit\\n\\n## Why\\n\\n- One **more** `line`"}'
            """;

    private final Path root;
    private final Path caches;

    private AotTrainingRun(Path root, Path caches) {
        this.root = root;
        this.caches = caches;
    }

    /** The argument is the folder for the caches. */
    public static void main(String[] args) throws IOException, RunFailure {
        Path root = Files.createTempDirectory("aot-training");
        Command.sh(root, """
                git init -q -b main seed; cd seed; seq 100 > a.txt; echo @a.txt > CLAUDE.md; git add -A; git commit -qm Start
                git clone -q --bare . ../acme/app.git""");
        Files.setPosixFilePermissions(
                Files.writeString(root.resolve("claude"), AGENT), PosixFilePermissions.fromString("rwx------"));
        try (Server server = new Server(request -> handle(root, request))) {
            AotTrainingRun training = new AotTrainingRun(root, Files.createDirectories(Path.of(args[0])));
            training.runDelivery(URI.create(server.url()));
            training.runGateway(server.url());
        }
    }

    private static Server.Response handle(Path root, Server.Request request) throws IOException {
        if (request.uri().getPath().endsWith("/pulls")) {
            return Server.Response.json(
                    200, request.method().equals("GET") ? List.of() : Map.of("html_url", "https://example.com/1"));
        }
        if (request.uri().getPath().startsWith(ArchiveHttp.API + "/pod/")) {
            return Server.Response.json(200, Integer.MAX_VALUE);
        }
        return request.uri().getPath().startsWith("/acme")
                ? new GitHttp(root).handle(request)
                : DemoModel.SCRIPT.handle(request);
    }

    private void runDelivery(URI server) throws IOException {
        // An image for another architecture is built under an emulator, which cannot confine a process.
        List<String> allowedHosts = Boolean.parseBoolean(System.getenv("CAN_CONFINE")) ? List.of() : null;
        String archive = ArchiveAccess.VARIABLE + "=" + Json.write(new ArchiveAccess(server, "token", null));
        RepoName name = new RepoName("acme", "app");
        ForgeRef target = new ForgeRef("github", server, name);
        Remote remote = new Remote(server.resolve("/acme/app.git"), name, new CredentialSource.Token("KEY"));
        awaitSuccess(start(
                "init",
                new InitPlan(
                        List.of(new InitPlan.Clone(remote, "app", null, null, false, null, List.of())),
                        new InitPlan.Delivery(
                                BRANCHES,
                                false,
                                true,
                                null,
                                target,
                                null,
                                false,
                                false,
                                false,
                                false,
                                InitPlan.Merge.NONE),
                        Author.DEFAULT,
                        List.of(),
                        NetworkSettings.DIRECT,
                        1,
                        InputPlan.NONE)));
        Process courier = start(
                "courier",
                new CourierPlan(
                        "run",
                        "uid",
                        null,
                        new CourierPlan.FromSupervisor(ControlChannel.COURIER_PORT, 600, 2),
                        remote,
                        null,
                        BRANCHES,
                        new CourierPlan.PullRequest(
                                target,
                                TextTemplate.of("Title"),
                                TextTemplate.of(TextTemplate.Slot.SUMMARY),
                                false,
                                List.of(),
                                List.of(),
                                false,
                                false),
                        CourierPlan.Commits.DEFAULT,
                        Policy.DEFAULT,
                        null,
                        false,
                        "m",
                        NetworkSettings.DIRECT,
                        600),
                archive);
        awaitSuccess(start(
                "supervisor",
                new AgentPlan(
                        new CliPlan(
                                "claude",
                                "sonnet",
                                List.of(),
                                new CliPlan.Tools(false, List.of("Bash"), List.of(), true),
                                null,
                                List.of(),
                                null),
                        "app",
                        EnvironmentPlan.EMPTY,
                        new ShellStep(ShellStep.SETUP, List.of("touch built"), 600),
                        List.of(),
                        600,
                        OutputPlan.DEFAULT,
                        allowedHosts,
                        new AgentPlan.Delivery(
                                BRANCHES, Author.DEFAULT, false, "", List.of(), 2, ControlChannel.COURIER_PORT),
                        null),
                "PATH=" + root + ":/usr/bin:/bin",
                archive,
                SinkPlan.VARIABLE + "="
                        + Json.write(new SinkPlan(
                                new SinkPlan.Source("a", "s", null, "n"),
                                List.of(new SinkPlan.Http(server.resolve("/v1/messages"), null)),
                                List.of(),
                                NetworkSettings.DIRECT))));
        awaitSuccess(courier);
    }

    private void runGateway(String model) throws IOException, RunFailure {
        Process gateway = start(
                "gateway",
                new GatewayPlan(
                        new ModelPlan(
                                ModelApi.ANTHROPIC,
                                Map.of("ANTHROPIC_BASE_URL", model),
                                Map.of("ANTHROPIC_API_KEY", "KEY"),
                                List.of(),
                                ModelPlan.WebAccess.NONE,
                                ModelPlan.Limits.NONE,
                                Map.of("m", new ModelPrice(1, 1, 1.0, 1.0, new ModelPrice.LongPrompt(1, 1, 1))),
                                1),
                        new GatewayPlan.Proxy(List.of("*"), List.of(), 0),
                        List.of(),
                        ControlChannel.GATEWAY_PORT));
        try (ControlChannel channel = ControlChannel.connect(ControlChannel.GATEWAY_PORT, () -> !gateway.isAlive())) {
            channel.send(new GatewayMessage.Hello(
                    new GatewayMessage.Model(Map.of(), AllowedModels.only("m")), NetworkSettings.DIRECT));
            GatewayReply.Ready ready =
                    (GatewayReply.Ready) channel.receive(GatewayReply.class).orElseThrow();
            byte[] request = "{\"model\":\"m\"}".getBytes(UTF_8);
            HttpURLConnection call = new ProxyAndTrust(NetworkSettings.DIRECT)
                    .post(
                            URI.create(requireNonNull(ready.model()).url() + "/v1/messages"),
                            request.length,
                            Duration.ofMinutes(1));
            call.getOutputStream().write(request);
            call.getInputStream().readAllBytes();
            try (Socket proxy =
                    new Socket("127.0.0.1", requireNonNull(ready.proxy()).getPort())) {
                proxy.getOutputStream().write("CONNECT refused.invalid:1 HTTP/1.1\r\n\r\n".getBytes(UTF_8));
                proxy.getInputStream().readAllBytes();
            }
            channel.send(new GatewayMessage.Suspend());
            channel.receive(GatewayReply.class);
            channel.send(new GatewayMessage.Goodbye());
            awaitSuccess(gateway);
        }
    }

    /** @param variables the container's environment, which the supervisor reads from stdin */
    private Process start(String program, Object plan, String... variables) throws IOException {
        PodPaths paths = createContainerRoot(program);
        Files.writeString(paths.plan(), Json.write(plan));
        boolean supervisor = program.equals("supervisor");
        List<String> command = new ArrayList<>(List.of(
                RUNTIME.resolve("jre/bin/java").toString(),
                "-Xmx192m",
                "-XX:AOTCacheOutput=" + caches.resolve(program + ".aot"),
                "-Dpostern.root=" + paths.root()));
        command.addAll(
                supervisor
                        ? List.of("--enable-native-access=ALL-UNNAMED", "-Dpostern.git=" + RUNTIME.resolve("git"))
                        : List.of());
        command.addAll(List.of(
                "-jar", RUNTIME.resolve("lib/postern-" + program + ".jar").toString()));
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO().redirectInput(ProcessBuilder.Redirect.PIPE);
        if (!supervisor) {
            Stream.of(variables)
                    .map(variable -> variable.split("=", 2))
                    .forEach(pair -> builder.environment().put(pair[0], pair[1]));
        }
        Process process = builder.start();
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(Base64.getEncoder().encode(String.join("\0", variables).getBytes(UTF_8)));
        }
        return process;
    }

    /**
     * Creates a root folder for one container. Symbolic links take the place of the volumes that the containers share.
     */
    private PodPaths createContainerRoot(String container) throws IOException {
        PodPaths paths = new PodPaths(root.resolve(container));
        for (Path folder : List.of(paths.plans(), paths.secrets(), paths.root().resolve("dev"))) {
            Files.createDirectories(folder);
        }
        for (Path volume : List.of(paths.workspace(), paths.stage(), paths.outbox(), paths.courier())) {
            Files.createSymbolicLink(volume, Files.createDirectories(root.resolve("volume-" + volume.getFileName())));
        }
        Files.writeString(paths.secrets().resolve("KEY"), "made-up-key");
        Files.writeString(paths.prompt(), "Edit.");
        return paths;
    }

    private static void awaitSuccess(Process process) {
        if (process.onExit().join().exitValue() != 0) {
            throw new IllegalStateException("a program of the AOT training run exited with " + process.exitValue());
        }
    }
}
