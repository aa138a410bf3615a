package dev.postern.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.kit.Server;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.message.GatewayReply;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the gateway counts tokens and turns, and enforces their limits. */
class GatewayBudgetTest extends GatewayTestBase {
    @Test
    void countsAReplyThatIsNotAStreamAndNothingThatTheModelWrote() throws Exception {
        start("{}", _ -> Server.Response.text(200, "application/json", " \n" + """
                { "content": [{ "input": { "usage": { "output_tokens": 999 } } }],
                  "usage": { "input_tokens": 1, "cache_creation_input_tokens": 2, "cache_read_input_tokens": 4, "output_tokens": 8 } }"""));
        call();

        assertThat(gateway.finish()).isEqualTo(new Event.Usage(3, 8, 4, 0, 2, 0.0839, List.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            maxTokens: 37                        | 54 tokens against budget.maxTokens of 37
            maxCostUsd: 0.13                     | $0.18 against budget.maxCostUsd of $0.13
            maxCostUsd: 0.13, costIsDefault: true | $0.18 against the chart's run.budget.maxCostUsd of $0.13
            """)
    void parallelCallsExceedTheBudgetByOneCallAtMost(String limit, String message) throws Exception {
        start("limits: { " + limit + " }", MODEL);

        List<Integer> statuses = Stream.generate(
                        () -> gateway.post(MESSAGES, RunningGateway.REQUEST, HttpResponse.BodyHandlers.discarding()))
                .limit(30)
                .toList()
                .stream()
                .map(reply -> reply.join().statusCode())
                .toList();

        assertThat(statuses).filteredOn(status -> status == 200).hasSize(3);
        assertThat(gateway.nextReply()).asString().contains(message);
        assertThat(gateway.finish()).isEqualTo(ONE_CALL.plus(ONE_CALL).plus(ONE_CALL));
    }

    @Test
    void aReplyWithoutCountsIsEstimated() throws Exception {
        start(
                "limits: { maxTokens: 1000 }",
                _ -> Server.Response.text(200, "text/event-stream", "data: {\"delta\":\"word\"}\n\n".repeat(500)));
        call();

        assertThat(gateway.nextReply()).asString().contains("budget");
        assertThat(gateway.finish()).isEqualTo(new Event.Usage(0, 0, 0, 3006, 0, 30.006, List.of()));
    }

    @Test
    void aCallThatOutlastsTheAgentIsEstimatedAtTheLongestAnswer() throws Exception {
        start("limits: { maxTokens: 1000 }", _ -> new CompletableFuture<Server.Response>().join());
        var reply = gateway.post(MESSAGES, RunningGateway.REQUEST, HttpResponse.BodyHandlers.discarding());
        await().until(() -> !upstream.requests().isEmpty());

        assertThat(gateway.finish().estimatedTokens()).isGreaterThan(128_000);
        assertThat(reply).isCompletedExceptionally();
    }

    @Test
    void aCallThatTheProviderRejectsIsNotATurn() throws Exception {
        start(
                "limits: { maxTurns: 2 }",
                request ->
                        upstream.requests().size() == 1 ? Server.Response.json(529, Map.of()) : MODEL.handle(request));

        assertThat(Stream.generate(this::call).limit(4).map(HttpResponse::statusCode))
                .containsExactly(529, 200, 200, 403);
        assertThat(gateway.nextReply()).asString().contains("max_turns (2)");
    }

    @Test
    void streamsAtOnceAndCountsAReplyAfterTheAgentDisconnects() throws Exception {
        try (ServerSocket model = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            gateway = closeAfterTest(new RunningGateway(
                    root, "http://127.0.0.1:" + model.getLocalPort(), "limits: { maxTokens: 500 }", Map.of()));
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

    @Test
    void aFileInBase64CountsForLittleInAnEstimate() throws Exception {
        start("{}", _ -> stream("{ type: content_block_delta }"));

        gateway.post(
                MESSAGES,
                "{\"model\":\"m\",\"messages\":[{\"content\":[{\"source\":{\"data\":\"" + "A".repeat(4 << 20)
                        + "\",\"type\":\"base64\"}}]}]}");

        assertThat(gateway.finish().estimatedTokens()).isBetween(2000L, 2100L);
    }

    @Test
    void betweenRoundsNoCallIsTakenAndOneBudgetCoversAllRounds() throws Exception {
        start("limits: { maxTokens: 30 }", MODEL);
        call();

        gateway.send(new GatewayMessage.Suspend());
        assertThat(gateway.nextReply()).isEqualTo(new GatewayReply.Suspended(ONE_CALL.costUsd()));
        assertThat(call().statusCode()).isEqualTo(403);
        gateway.send(new GatewayMessage.Resume());
        await().until(() -> call().statusCode() == 200);

        assertThat(gateway.nextReply()).asString().contains("36 tokens against budget.maxTokens of 30");
        assertThat(upstream.requests()).hasSize(2);
    }
}
