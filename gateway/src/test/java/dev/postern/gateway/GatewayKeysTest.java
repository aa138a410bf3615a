package dev.postern.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.model.ModelApi;
import dev.postern.protocol.plan.PodPaths;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which key the gateway sends, and that the agent never sees it. */
class GatewayKeysTest extends GatewayTestBase {
    @ParameterizedTest
    @CsvSource({"ANTHROPIC, x-api-key, ''", "OPENAI, Authorization, 'Bearer '", "GEMINI, x-goog-api-key, ''"})
    void addsTheKeyAndCountsFromTheReply(String api, String header, String scheme) throws Exception {
        start("api: " + api, MODEL);
        String request =
                "{\"model\":\"m\",\"usage\":{\"input_tokens\":1},\"messages\":[{\"content\":\"a private prompt é\"}]}";

        HttpResponse<String> reply = gateway.post(TARGETS.get(api), request);
        gateway.post(TARGETS.get(api), request);

        Server.Request sent = upstream.requests().getFirst();
        assertThat(reply.body()).contains("Done.");
        assertThat(sent.text()).isEqualTo(request);
        assertThat(sent.header(header)).isEqualTo(scheme + RunningGateway.KEY);
        assertThat(sent.headers().entrySet().toString()).doesNotContainIgnoringCase("placeholder", "gzip", "FieldMask");
        assertThat(gateway.finish()).isEqualTo(ONE_CALL.plus(ONE_CALL));
        assertThat(gateway.log()).doesNotContain("private", RunningGateway.KEY);
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 400, 500})
    void neverReturnsTheKey(int status) throws Exception {
        start(
                "{}",
                request -> new Server.Response(
                        status,
                        Map.of("request-id", request.header("x-api-key"), "Set-Cookie", "session", "Retry-After", "7"),
                        "<" + request.header("x-api-key") + "> <"
                                + request.header("x-api-key").replace("/", "\\/") + "> made"));

        HttpResponse<String> reply = call();

        assertThat(reply.statusCode()).isEqualTo(status);
        assertThat(reply.body()).isEqualTo("<***> <***> made");
        assertThat(reply.headers().map().toString())
                .contains("retry-after=[7]")
                .doesNotContain(RunningGateway.KEY, "session");
    }

    @Test
    void theRecipesKeyComesBeforeTheStations() throws Exception {
        upstream = closeAfterTest(new Server(MODEL));
        Map<String, String> helloVariables = Map.of(
                ModelApi.SUBSCRIPTION_TOKEN_VARIABLE, "the-stations", "ANTHROPIC_CUSTOM_HEADERS", "X-Team: a\r\n");
        for (String fields : List.of("{}", "mapped: { CLAUDE_CODE_OAUTH_TOKEN: OPENAI_API_KEY }")) {
            try (RunningGateway one = new RunningGateway(root, upstream.url(), fields, helloVariables)) {
                assertThat(((GatewayReply.Ready) one.firstReply()).model().keyVariable())
                        .isEqualTo(ModelApi.SUBSCRIPTION_TOKEN_VARIABLE);
                one.post(MESSAGES, RunningGateway.REQUEST);
            }
        }

        assertThat(upstream.requests())
                .map(request ->
                        request.header("Authorization") + request.header("x-api-key") + " " + request.header("X-Team"))
                .containsExactly("Bearer the-stations a", "Bearer " + RunningGateway.KEY + " a");
    }

    @Test
    void theStationsEnvComesBeforeItsEnvFrom() throws Exception {
        upstream = closeAfterTest(new Server(MODEL));
        gateway = closeAfterTest(new RunningGateway(
                root,
                upstream.url(),
                "{}",
                Map.of("ANTHROPIC_API_KEY", "of-env-from", "ANTHROPIC_CUSTOM_HEADERS", "X-Team: a"),
                Map.of("ANTHROPIC_API_KEY", "of-env")));

        call();

        assertThat(upstream.requests().getFirst().header("x-api-key")).isEqualTo("of-env");
        assertThat(upstream.requests().getFirst().header("X-Team")).isEqualTo("a");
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

        assertThat(upstream.requests())
                .map(request -> request.header("x-api-key"))
                .containsExactly(RunningGateway.KEY, "rotated");
    }

    @Test
    void namesAMissingKey() throws Exception {
        start("defaultKeys: [A, B]", MODEL);

        assertThat(gateway.firstReply()).asString().contains("has no key A or B");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            401 | { error: made-up-k… is wrong }
            400 | { error: { details: [{ reason: API_KEY_INVALID }] } }
            """)
    void aRejectedKeyStopsTheRunAtOnce(int status, String body) throws Exception {
        start("{}", _ -> Server.Response.json(status, Yaml.parse(body)));

        assertThat(call().body() + call().body()).doesNotContain("made-up");
        assertThat(gateway.nextReply()).asString().contains("rejected the key: HTTP " + status, "ANTHROPIC_API_KEY");
        assertThat(upstream.requests()).hasSize(1);
    }

    @Test
    void aHelperModelThatTheKeyMayNotUseDoesNotStopTheRun() throws Exception {
        start("{}", firstThenModel(Server.Response.json(401, Map.of("error", "key not allowed to access model"))));

        assertThat(gateway.post(MESSAGES, "{\"model\":\"helper\"}").statusCode())
                .isEqualTo(403);

        assertThat(call().statusCode()).isEqualTo(200);
    }

    @Test
    void aRecipesBetaIsAddedToTheClisAndItsWorkspaceAndQueryAreSent() throws Exception {
        upstream = closeAfterTest(new Server(MODEL));
        gateway = closeAfterTest(new RunningGateway(
                root,
                upstream.url() + "/base/?api-version=1",
                "{}",
                Map.of("ANTHROPIC_CUSTOM_HEADERS", "Anthropic-Beta: own\nanthropic-workspace-id: w")));

        gateway.post(MESSAGES + "?beta=true", RunningGateway.REQUEST);

        Server.Request sent = upstream.requests().getFirst();
        assertThat(List.of(
                        sent.header("anthropic-beta"),
                        sent.header("anthropic-workspace-id"),
                        sent.uri().toString()))
                .containsExactly("of-the-cli,own", "w", "/base/v1/messages?beta=true&api-version=1");
    }
}
