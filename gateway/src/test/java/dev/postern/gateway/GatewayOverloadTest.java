package dev.postern.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls that the provider refuses, with a status or inside a stream. */
class GatewayOverloadTest extends GatewayTestBase {
    private static final Server.Response OVERLOADED = new Server.Response(529, Map.of("Retry-After", "0"), "{}");

    static Stream<Arguments> refusalsInAStream() {
        return Stream.of(
                arguments(
                        "ANTHROPIC",
                        stream(
                                "{ type: message_start, message: { usage: { input_tokens: 900 } } }",
                                "type: ping",
                                "{ type: error, error: { type: overloaded_error } }")),
                arguments(
                        "OPENAI",
                        stream(
                                "type: response.created",
                                "{ type: response.failed, response: { usage: null, error: { code: server_is_overloaded } } }")),
                arguments("OPENAI", stream("{ type: error, code: rate_limit_exceeded }")),
                arguments("GEMINI", stream("error: { code: 503, status: UNAVAILABLE }")),
                arguments(
                        "GEMINI",
                        Server.Response.json(200, Yaml.parse("error: { code: 429, status: RESOURCE_EXHAUSTED }"))));
    }

    @ParameterizedTest
    @MethodSource("refusalsInAStream")
    void aRefusalInAStreamIsRepeatedOutOfTheAgentsSight(String api, Server.Response refusal) throws Exception {
        start("{ api: " + api + ", overloadSeconds: 20, limits: { maxTurns: 1 } }", firstThenModel(refusal));

        assertThat(gateway.post(TARGETS.get(api), RunningGateway.REQUEST).body())
                .contains("Done.")
                .doesNotContain("error", "900");

        assertThat(gateway.finish()).isEqualTo(ONE_CALL);
    }

    @Test
    void aRefusalThatTheCliRepeatsItselfIsPassedOnAndIsNeitherATurnNorACost() throws Exception {
        Server.Response refusal =
                (Server.Response) refusalsInAStream().findFirst().orElseThrow().get()[1];
        start("limits: { maxTurns: 1 }", firstThenModel(refusal, refusal));

        assertThat(call().body() + call().body()).contains("overloaded_error");

        assertThat(call().body()).contains("Done.");
        assertThat(gateway.finish()).isEqualTo(ONE_CALL);
    }

    @Test
    void anErrorAfterTheAnswerHasBegunIsCountedAndBreaksAGeminiStreamOff() throws Exception {
        start(
                "{ api: GEMINI, overloadSeconds: 20 }",
                _ -> stream("candidates: [{ text: half }]", "error: { status: UNAVAILABLE }"));

        assertThatThrownBy(() -> gateway.post(TARGETS.get("GEMINI"), RunningGateway.REQUEST))
                .hasCauseInstanceOf(IOException.class);

        assertThat(upstream.requests()).hasSize(1);
        assertThat(gateway.finish().estimatedTokens()).isPositive();
    }

    @Test
    void aGeminiStreamThatEndsBeforeItsFinishReasonIsBrokenOff() throws Exception {
        start("api: GEMINI", _ -> stream("candidates: [{ text: half }]"));

        assertThatThrownBy(() -> gateway.post(TARGETS.get("GEMINI"), RunningGateway.REQUEST))
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void anOverloadIsWaitedOutUntilItsTimeLimitAndThenPassedOn() throws Exception {
        start("overloadSeconds: 1", _ -> OVERLOADED);

        assertThat(call().statusCode()).isEqualTo(529);

        assertThat(upstream.requests()).hasSizeGreaterThan(1);
        assertThat(gateway.log()).containsOnlyOnce("too busy");
        assertThat(gateway.finish()).isEqualTo(Event.Usage.NONE);
    }

    @Test
    void theEndOfTheRunEndsTheWait() throws Exception {
        start("overloadSeconds: 600", _ -> new Server.Response(429, Map.of("Retry-After", "600"), ""));
        var _ = gateway.post(MESSAGES, RunningGateway.REQUEST, HttpResponse.BodyHandlers.discarding());
        await().until(() -> gateway.log().contains("too busy"));

        assertThat(gateway.finish()).isEqualTo(Event.Usage.NONE);
    }

    @ParameterizedTest
    @CsvSource({
        "429, insufficient_quota",
        "429, GenerateRequestsPerDay",
        "429, Request too large for gpt",
        "400, overloaded"
    })
    void anErrorThatWillNotPassIsNotRepeated(int status, String code) throws Exception {
        start("overloadSeconds: 600", _ -> Server.Response.json(status, Map.of("error", Map.of("code", code))));

        assertThat(call().statusCode()).isEqualTo(status);
    }
}
