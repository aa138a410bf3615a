package dev.postern.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.kit.ConnectProxy;
import dev.postern.kit.PrivateCa;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.plan.ModelApi;
import dev.postern.protocol.plan.PodPaths;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class GatewayTest {
    private static final String MESSAGES = "/v1/messages";
    private static final Map<String, String> TARGETS = Map.of(
            "ANTHROPIC", MESSAGES, "OPENAI", "/responses", "GEMINI", "/v1beta/models/m:streamGenerateContent?alt=sse");
    private static final ScriptedModel MODEL = new ScriptedModel(List.of(), "Done.");
    private static final Event.Usage ONE_CALL =
            Event.Usage.of(ScriptedModel.INPUT_TOKENS, ScriptedModel.OUTPUT_TOKENS, ScriptedModel.CACHED_TOKENS);

    @TempDir
    private Path root;

    @AutoClose
    private Server upstream;

    @AutoClose
    private RunningGateway gateway;

    private void start(String fields, Server.Handler handler) throws Exception {
        upstream = new Server(handler);
        gateway = new RunningGateway(root, upstream.url(), fields, Map.of());
    }

    private HttpResponse<String> call() {
        return gateway.post(MESSAGES, RunningGateway.REQUEST);
    }

    @ParameterizedTest
    @CsvSource({"ANTHROPIC, x-api-key, ''", "OPENAI, Authorization, 'Bearer '", "GEMINI, x-goog-api-key, ''"})
    void addsTheKeyAndCountsFromTheReply(String api, String header, String scheme) throws Exception {
        start("api: " + api, MODEL);
        String request =
                "{\"model\":\"m\",\"usage\":{\"input_tokens\":1},\"messages\":[{\"content\":\"a private prompt é\"}]}";

        HttpResponse<String> reply = gateway.post(TARGETS.get(api), request);
        gateway.post(TARGETS.get(api), request);

        Server.Call sent = upstream.calls().getFirst();
        assertThat(reply.body()).contains("Done.");
        assertThat(sent.text()).isEqualTo(request);
        assertThat(sent.header(header)).isEqualTo(scheme + RunningGateway.KEY);
        assertThat(sent.headers().entrySet().toString()).doesNotContainIgnoringCase("placeholder", "gzip", "FieldMask");
        assertThat(gateway.finish()).isEqualTo(ONE_CALL.plus(ONE_CALL));
        assertThat(gateway.log()).doesNotContain("private", RunningGateway.KEY);
    }

    @Test
    void countsAReplyThatIsNotAStreamAndNothingThatTheModelWrote() throws Exception {
        start("{}", _ -> Server.Answer.text(200, "application/json", " \n" + """
                { "content": [{ "input": { "usage": { "output_tokens": 999 } } }],
                  "usage": { "input_tokens": 1, "cache_creation_input_tokens": 2, "cache_read_input_tokens": 4, "output_tokens": 8 } }"""));
        call();

        assertThat(gateway.finish()).isEqualTo(Event.Usage.of(3, 8, 4));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/v1/files",
                "/v1/messages/batches",
                "/v1/messages/../files",
                "/v1/messages?x=1",
                "//example.com/v1/messages",
                "/v1/%6dessages"
            })
    void forwardsOnlyInference(String target) throws Exception {
        start("{}", MODEL);

        assertThat(gateway.post(target, RunningGateway.REQUEST).statusCode()).isBetween(400, 404);
        assertThat(upstream.calls()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ANTHROPIC | 403 | 403 | "model":"other"
            ANTHROPIC | 403 | 403 | "MODEL":"other"
            ANTHROPIC | 403 | 200 | "tools":[{"name":"a"},{"type":"web_search_20250305"}]
            ANTHROPIC | 403 | 200 | "tool\\u017f":[{"type":"web_fetch_20250910"}]
            ANTHROPIC | 403 | 200 | "mcp_servers":[{"url":"x"}]
            ANTHROPIC | 403 | 200 | "messages":[{"content":[{"content":[{"source":{"type":"url"}}]}]}]
            ANTHROPIC | 403 | 403 | "tools":[{"type":"code_execution_20250825"}]
            ANTHROPIC | 403 | 403 | "messages":[{"content":[{"source":{"type":"file"}}]}]
            ANTHROPIC | 200 | 200 | "mcp_servers":[],"tools":[{"input_schema":{"model":"x"}}],"messages":[{"content":[{"input":{"source":{"type":"url"}}}]}]
            ANTHROPIC | 400 | 400 | "a":1} {"model":"other"
            ANTHROPIC | 400 | 400 | "a":[
            ANTHROPIC | 403 | 403 | "context_management":{"edits":[{"type":"clear_thinking_1"},{"type":"compact_1"}]}
            OPENAI    | 403 | 403 | "input":[{"type":"item_reference"}]
            OPENAI    | 403 | 200 | "tools":[{"type":"web_search"}]
            OPENAI    | 403 | 200 | "input":[{"tools":[{"type":"namespace","tools":[{"type":"mcp"}]}]}]
            OPENAI    | 403 | 200 | "input":[{"content":[{"image_url":"https://example.com/x"}]}]
            OPENAI    | 200 | 200 | "input":[{"content":[{"image_url": "data:image/png;base64,AA"}]}],"background":false
            OPENAI    | 403 | 403 | "background":true
            OPENAI    | 403 | 403 | "previous_response_id":"r"
            GEMINI    | 403 | 200 | "tools":[{"google_search":{}}]
            GEMINI    | 403 | 200 | "contents":[{"parts":[{"fileData":{"fileUri":"x"}}]}]
            GEMINI    | 403 | 403 | "tools":[{"codeExecution":{}}]
            GEMINI    | 403 | 403 | "generationConfig":{"candidateCount":8}
            GEMINI    | 200 | 200 | "tools":[{"functionDeclarations":[{"name":"a"}]}]
            """)
    void screensModelsAndTheProvidersOwnTools(String api, int withoutWeb, int withWeb, String fields) throws Exception {
        for (boolean web : List.of(false, true)) {
            try (Server model = new Server(MODEL);
                    RunningGateway one = new RunningGateway(
                            root, model.url(), "{ api: " + api + ", allowsWeb: " + web + " }", Map.of())) {
                int expected = web ? withWeb : withoutWeb;

                assertThat(one.post(TARGETS.get(api), "{\"model\":\"m\"," + fields + "}")
                                .statusCode())
                        .isEqualTo(expected);
                assertThat(model.calls()).hasSize(expected == 200 ? 1 : 0);
            }
        }
    }

    @Test
    void refusesAnotherModelInThePathAndARequestPastTheLimit() throws Exception {
        start("api: GEMINI", MODEL);

        assertThat(gateway.post("/v1beta/models/other:generateContent", "{}").body())
                .contains("'other' is not this run's");
        assertThat(gateway.post(
                                TARGETS.get("GEMINI"),
                                ("{\"" + "n".repeat(1000) + "\":").repeat(300) + "1" + "}".repeat(300))
                        .statusCode())
                .isEqualTo(400);
        assertThat(gateway.post(TARGETS.get("GEMINI"), " ".repeat(32 << 20) + "{}")
                        .statusCode())
                .isEqualTo(413);
        assertThat(upstream.calls()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 400, 500})
    void neverReturnsTheKey(int status) throws Exception {
        start(
                "{}",
                call -> new Server.Answer(
                        status,
                        Map.of("request-id", call.header("x-api-key"), "Set-Cookie", "session", "Retry-After", "7"),
                        "<" + call.header("x-api-key") + "> <"
                                + call.header("x-api-key").replace("/", "\\/") + "> made"));

        HttpResponse<String> reply = call();

        assertThat(reply.statusCode()).isEqualTo(status);
        assertThat(reply.body()).isEqualTo("<***> <***> made");
        assertThat(reply.headers().map().toString())
                .contains("retry-after=[7]")
                .doesNotContain(RunningGateway.KEY, "session");
    }

    @Test
    void aKeyIsTakenOutWhereverAChunkEnds() {
        byte[] text = ("mama" + RunningGateway.KEY + "!").getBytes(UTF_8);
        for (int cut = 0; cut <= text.length; cut++) {
            KeyRedactor redactor = new KeyRedactor(List.of(RunningGateway.KEY));

            assertThat(new String(redactor.next(text, 0, cut), UTF_8)
                            + new String(redactor.next(text, cut, text.length - cut), UTF_8))
                    .isEqualTo("mama***!");
        }
    }

    @Test
    void followsNoRedirectAndDoesNotPassItOn() throws Exception {
        try (Server elsewhere = new Server(MODEL)) {
            start("{}", _ -> Server.Answer.redirect(307, elsewhere.url() + MESSAGES));

            HttpResponse<String> reply = call();

            assertThat(reply.body()).contains("redirect");
            assertThat(reply.headers().firstValue("Location")).isEmpty();
            assertThat(elsewhere.calls()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            401 | { error: made-up-k… is wrong }
            400 | { error: { details: [{ reason: API_KEY_INVALID }] } }
            """)
    void aRejectedKeyStopsTheRunAtOnce(int status, String body) throws Exception {
        start("{}", _ -> Server.Answer.json(status, Yaml.parse(body)));

        assertThat(call().body() + call().body()).doesNotContain("made-up");
        assertThat(gateway.heard()).asString().contains("rejected the key: HTTP " + status, "ANTHROPIC_API_KEY");
        assertThat(upstream.calls()).hasSize(1);
    }

    @Test
    void parallelCallsPassTheBudgetByOneCallAtMost() throws Exception {
        start("maxTokens: " + (2 * ONE_CALL.total() + 1), MODEL);

        List<Integer> statuses = Stream.generate(
                        () -> gateway.post(MESSAGES, RunningGateway.REQUEST, HttpResponse.BodyHandlers.discarding()))
                .limit(30)
                .toList()
                .stream()
                .map(reply -> reply.join().statusCode())
                .toList();

        assertThat(statuses).filteredOn(status -> status == 200).hasSize(3);
        assertThat(gateway.heard()).asString().contains("budget.maxTokens of 37");
        assertThat(gateway.finish().total()).isEqualTo(3 * ONE_CALL.total());
    }

    @Test
    void aReplyWithoutCountsStillWeighsOnTheBudget() throws Exception {
        start(
                "maxTokens: 1000",
                _ -> Server.Answer.text(200, "text/event-stream", "data: {\"delta\":\"word\"}\n\n".repeat(500)));
        call();

        assertThat(gateway.heard()).asString().contains("budget");
        assertThat(gateway.finish()).isEqualTo(Event.Usage.NONE.atLeast(3006));
    }

    @Test
    void aCallThatOutlastsTheAgentIsTakenAtItsWorst() throws Exception {
        start("maxTokens: 1000", _ -> new CompletableFuture<Server.Answer>().join());
        var reply = gateway.post(MESSAGES, RunningGateway.REQUEST, HttpResponse.BodyHandlers.discarding());
        await().until(() -> !upstream.calls().isEmpty());

        assertThat(gateway.finish().estimatedTokens()).isGreaterThan(128_000);
        assertThat(reply).isCompletedExceptionally();
    }

    @Test
    void aServerThatIsNeverReachedStopsTheRun() throws Exception {
        gateway = new RunningGateway(root, "http://127.0.0.1:" + Server.freePort(), "{}", Map.of());

        assertThat(Stream.generate(this::call).limit(4).map(HttpResponse::statusCode))
                .containsExactly(502, 502, 502, 403);
        assertThat(gateway.heard()).asString().contains("could not be reached");
    }

    @Test
    void aCallThatIsTurnedAwayIsNoTurn() throws Exception {
        start(
                "maxTurns: 2",
                call -> upstream.calls().size() == 1 ? Server.Answer.json(529, Map.of()) : MODEL.answer(call));

        assertThat(Stream.generate(this::call).limit(4).map(HttpResponse::statusCode))
                .containsExactly(529, 200, 200, 403);
        assertThat(gateway.heard()).asString().contains("max_turns (2)");
    }

    @Test
    void streamsAtOnceAndCountsAReplyThatTheAgentHangsUpOn() throws Exception {
        try (ServerSocket model = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            gateway = new RunningGateway(root, "http://127.0.0.1:" + model.getLocalPort(), "maxTokens: 500", Map.of());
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

                assertThat(gateway.heard()).asString().contains("700 tokens");
            }
        }
    }

    @Test
    void theRecipesLoginComesFirstAndThenTheStations() throws Exception {
        upstream = new Server(MODEL);
        Map<String, String> stations = Map.of(
                ModelApi.SUBSCRIPTION_TOKEN_VARIABLE, "the-stations", "ANTHROPIC_CUSTOM_HEADERS", "X-Team: a\r\n");
        for (String fields : List.of("{}", "mapped: { CLAUDE_CODE_OAUTH_TOKEN: OPENAI_API_KEY }")) {
            try (RunningGateway one = new RunningGateway(root, upstream.url(), fields, stations)) {
                assertThat(((GatewayReply.Ready) one.greeting()).keyVariable())
                        .isEqualTo(ModelApi.SUBSCRIPTION_TOKEN_VARIABLE);
                one.post(MESSAGES, RunningGateway.REQUEST);
            }
        }

        assertThat(upstream.calls())
                .map(call -> call.header("Authorization") + call.header("x-api-key") + " " + call.header("X-Team"))
                .containsExactly("Bearer the-stations a", "Bearer " + RunningGateway.KEY + " a");
    }

    @Test
    void aRotatedKeyTakesEffect() throws Exception {
        start("{}", MODEL);
        call();
        Files.move(
                Files.writeString(root.resolve("new"), "rotated"),
                new PodPaths(root).secrets().resolve("ANTHROPIC_API_KEY"),
                StandardCopyOption.REPLACE_EXISTING);
        call();

        assertThat(upstream.calls())
                .map(call -> call.header("x-api-key"))
                .containsExactly(RunningGateway.KEY, "rotated");
    }

    @Test
    void namesAMissingKey() throws Exception {
        start("defaultKeys: [A, B]", MODEL);

        assertThat(gateway.greeting()).asString().contains("has no key A or B");
    }

    @Test
    void takesTheChartsProxyAndCa() throws Exception {
        PrivateCa ca = PrivateCa.create(root, "127.0.0.1");
        upstream = new Server("127.0.0.1", 0, ca.server(), MODEL);
        try (ConnectProxy proxy = new ConnectProxy("127.0.0.1", URI.create(upstream.url()))) {
            gateway = new RunningGateway(
                    root,
                    upstream.url(),
                    "network: { caBundle: %s, httpsProxy: '%s' }".formatted(Yaml.quote(ca.pem()), proxy.url()),
                    Map.of());

            assertThat(call().body()).contains("Done.");
            assertThat(proxy.requests()).isNotEmpty();
        }
    }
}
