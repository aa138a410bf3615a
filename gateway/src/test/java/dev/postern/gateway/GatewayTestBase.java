package dev.postern.gateway;

import static java.util.stream.Collectors.joining;

import dev.postern.common.net.JdkNetworking;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.protocol.event.Event;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A gateway in front of a server of the test. */
@Timeout(30)
abstract class GatewayTestBase {
    static final String MESSAGES = "/v1/messages";
    static final Map<String, String> TARGETS = Map.of(
            "ANTHROPIC", MESSAGES, "OPENAI", "/responses", "GEMINI", "/v1beta/models/m:streamGenerateContent?alt=sse");
    static final ScriptedModel MODEL = new ScriptedModel(List.of(), "Done.");

    /** At the prices of {@link RunningGateway}. */
    static final Event.Usage ONE_CALL = new Event.Usage(
            ScriptedModel.INPUT_TOKENS,
            ScriptedModel.OUTPUT_TOKENS,
            ScriptedModel.CACHED_TOKENS,
            0,
            0,
            0.0603,
            List.of());

    @TempDir
    Path root;

    Server upstream;

    RunningGateway gateway;

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    <T extends AutoCloseable> T closeAfterTest(T resource) {
        resources.push(resource);
        return resource;
    }

    @AfterEach
    void closeResources() throws Exception {
        for (AutoCloseable resource : resources) {
            resource.close();
        }
    }

    /** @param fields what differs from the usual plan, in YAML */
    void start(String fields, Server.Handler handler) throws Exception {
        upstream = closeAfterTest(new Server(handler));
        gateway = closeAfterTest(new RunningGateway(root, upstream.url(), fields, Map.of()));
    }

    HttpResponse<String> call() {
        return gateway.post(MESSAGES, RunningGateway.REQUEST);
    }

    static Server.Response stream(String... events) {
        return Server.Response.text(
                200,
                "text/event-stream",
                Stream.of(events)
                        .map(event -> "data: " + Yaml.parse(event) + "\n\n")
                        .collect(joining()));
    }

    /** Answers with these responses in turn, and then like a model. */
    static Server.Handler firstThenModel(Server.Response... responses) {
        Queue<Server.Response> left = new ConcurrentLinkedQueue<>(List.of(responses));
        return request -> Optional.ofNullable(left.poll()).orElseGet(() -> MODEL.handle(request));
    }

    /** As Main does. It must come before any test has looked up a name. */
    @BeforeAll
    static void configureNetworking() {
        JdkNetworking.configure();
    }
}
