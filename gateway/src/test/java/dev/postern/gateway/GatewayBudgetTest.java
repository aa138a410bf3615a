package dev.postern.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.kit.Server;
import dev.postern.protocol.event.Event;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How the gateway counts tokens and turns, and enforces their limits. */
class GatewayBudgetTest extends GatewayTestBase {
    @Test
    void countsAReplyThatIsNotAStreamAndNothingThatTheModelWrote() throws Exception {
        start("{}", _ -> Server.Response.text(200, "application/json", " \n" + """
                { "content": [{ "input": { "usage": { "output_tokens": 999 } } }],
                  "usage": { "input_tokens": 1, "cache_creation_input_tokens": 2, "cache_read_input_tokens": 4, "output_tokens": 8 } }"""));
        call();

        assertThat(gateway.finish()).isEqualTo(Event.Usage.of(3, 8, 4));
    }

    @Test
    void parallelCallsExceedTheBudgetByOneCallAtMost() throws Exception {
        start("maxTokens: " + (2 * ONE_CALL.total() + 1), MODEL);

        List<Integer> statuses = Stream.generate(
                        () -> gateway.post(MESSAGES, RunningGateway.REQUEST, HttpResponse.BodyHandlers.discarding()))
                .limit(30)
                .toList()
                .stream()
                .map(reply -> reply.join().statusCode())
                .toList();

        assertThat(statuses).filteredOn(status -> status == 200).hasSize(3);
        assertThat(gateway.nextReply()).asString().contains("budget.maxTokens of 37");
        assertThat(gateway.finish().total()).isEqualTo(3 * ONE_CALL.total());
    }

    @Test
    void aReplyWithoutCountsIsEstimated() throws Exception {
        start(
                "maxTokens: 1000",
                _ -> Server.Response.text(200, "text/event-stream", "data: {\"delta\":\"word\"}\n\n".repeat(500)));
        call();

        assertThat(gateway.nextReply()).asString().contains("budget");
        assertThat(gateway.finish()).isEqualTo(Event.Usage.NONE.atLeast(3006));
    }

    @Test
    void aCallThatOutlastsTheAgentIsEstimatedAtTheLongestAnswer() throws Exception {
        start("maxTokens: 1000", _ -> new CompletableFuture<Server.Response>().join());
        var reply = gateway.post(MESSAGES, RunningGateway.REQUEST, HttpResponse.BodyHandlers.discarding());
        await().until(() -> !upstream.requests().isEmpty());

        assertThat(gateway.finish().estimatedTokens()).isGreaterThan(128_000);
        assertThat(reply).isCompletedExceptionally();
    }

    @Test
    void aCallThatTheProviderRejectsIsNotATurn() throws Exception {
        start(
                "maxTurns: 2",
                request ->
                        upstream.requests().size() == 1 ? Server.Response.json(529, Map.of()) : MODEL.handle(request));

        assertThat(Stream.generate(this::call).limit(4).map(HttpResponse::statusCode))
                .containsExactly(529, 200, 200, 403);
        assertThat(gateway.nextReply()).asString().contains("max_turns (2)");
    }

    @Test
    void streamsAtOnceAndCountsAReplyAfterTheAgentDisconnects() throws Exception {
        try (ServerSocket model = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            gateway = closeAfterTest(
                    new RunningGateway(root, "http://127.0.0.1:" + model.getLocalPort(), "maxTokens: 500", Map.of()));
            var reply = gateway.post(MESSAGES, RunningGateway.REQUEST, HttpResponse.BodyHandlers.ofInputStream());
            try (Socket connection = model.accept()) {
                OutputStream out = connection.getOutputStream();
                out.write("HTTP/1.0 200 OK\r\n\r\nevent: ping\n\n".getBytes(UTF_8));
                try (InputStream body = reply.join().body()) {
                    assertThat(body.readNBytes(13)).asString(UTF_8).isEqualTo("event: ping\n\n");
                }
                out.write(("data: {\"text\":\"" + "x".repeat(20 << 20)
                                + "\"}\n\ndata: {\"usage\":{\"output_tokens\":700}}\r\n\r\n")
                        .getBytes(UTF_8));
                connection.shutdownOutput();

                assertThat(gateway.nextReply()).asString().contains("700 tokens");
            }
        }
    }
}
