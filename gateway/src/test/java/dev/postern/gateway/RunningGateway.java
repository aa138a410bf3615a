package dev.postern.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.text.Json;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A gateway on a thread of the test, which plays the supervisor and the agent. */
final class RunningGateway implements AutoCloseable {
    static final String KEY = "made-up-key/0123456789";
    static final String REQUEST = "{\"model\":\"m\",\"messages\":[]}";
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final PodPaths paths;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final Thread thread;
    private final ControlChannel channel;
    private final GatewayReply firstReply;

    /** @param fields what differs from a plan for Anthropic with one shared key, in YAML */
    RunningGateway(Path root, String upstream, String fields, Map<String, String> helloVariables) throws Exception {
        this(root, upstream, fields, helloVariables, Map.of());
    }

    /** @param environment that of the gateway's container */
    RunningGateway(
            Path root,
            String upstream,
            String fields,
            Map<String, String> helloVariables,
            Map<String, String> environment)
            throws Exception {
        paths = new PodPaths(root);
        for (Path folder : List.of(paths.plans(), paths.secrets(), root.resolve("dev"))) {
            Files.createDirectories(folder);
        }
        int port = Server.freePort();
        JsonNode plan = Yaml.patched(Yaml.parse("""
                api: ANTHROPIC
                values: { ANTHROPIC_BASE_URL: '%1$s', OPENAI_BASE_URL: '%1$s', GOOGLE_GEMINI_BASE_URL: '%1$s' }
                mapped: {}
                defaultKeys: [ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY]
                network: { caBundle: '', noProxy: [] }
                limits: {}
                prices:
                  m: { input: 1000, output: 10000, cacheRead: 100, cacheWrite: 1250 }
                  helper: { input: 1, output: 20000, longPrompt: { tokens: 100, inputFactor: 1000, outputFactor: 2 } }
                  free: { input: 0, output: 0 }
                web: NONE
                """.formatted(upstream)), Yaml.parse(fields));
        Files.writeString(
                paths.plan(), Json.write(Map.of("model", plan, "mcpServers", List.of(), "controlPort", port)));
        for (String key : List.of("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY")) {
            Files.writeString(paths.secrets().resolve(key), "\uFEFF" + KEY + "\r\n");
        }
        thread = Thread.ofPlatform().daemon().start(() -> {
            try {
                new Gateway(paths, new EventLog(log), environment).run();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        channel = ControlChannel.connect(port, () -> false);
        channel.send(new GatewayMessage.Hello(
                new GatewayMessage.Model(helloVariables, new AllowedModels("m", "helper.*|(router/)?free|unpriced")),
                Json.MAPPER.treeToValue(plan.path("network"), NetworkSettings.class)));
        firstReply = nextReply();
    }

    GatewayReply firstReply() {
        return firstReply;
    }

    URI url(String target) {
        return URI.create(((GatewayReply.Ready) firstReply).model().url() + target);
    }

    HttpResponse<String> post(String target, String body) {
        return post(target, body, HttpResponse.BodyHandlers.ofString()).join();
    }

    <T> CompletableFuture<HttpResponse<T>> post(String target, String body, HttpResponse.BodyHandler<T> handler) {
        return CLIENT.sendAsync(
                HttpRequest.newBuilder(url(target))
                        .headers(
                                "x-api-key",
                                "placeholder",
                                "anthropic-version",
                                "v",
                                "anthropic-beta",
                                "of-the-cli",
                                "Accept-Encoding",
                                "gzip",
                                "X-Goog-FieldMask",
                                "x")
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                handler);
    }

    GatewayReply nextReply() throws IOException {
        return channel.receive(GatewayReply.class).orElseThrow();
    }

    void send(GatewayMessage message) throws IOException {
        channel.send(message);
    }

    /** Sends Goodbye, and returns the termination message. */
    Event.Usage finish() throws IOException {
        channel.send(new GatewayMessage.Goodbye());
        await().until(() -> nextReply() instanceof GatewayReply.Done);
        return Event.last(Files.readString(paths.terminationMessage()), Event.Usage.class)
                .orElseThrow();
    }

    String log() {
        return log.toString(UTF_8);
    }

    /** Waits for the gateway, which writes its termination message into the test's folder when the channel closes. */
    @Override
    public void close() throws IOException {
        channel.close();
        await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5)).until(() -> !thread.isAlive());
    }
}
