package dev.postern.gateway.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.fuzz.Fuzz;
import dev.postern.gateway.budget.ModelRequest;
import dev.postern.gateway.budget.PriceList;
import dev.postern.gateway.http.RequestFiles;
import dev.postern.protocol.model.ModelApi;
import dev.postern.protocol.model.ModelPlan;
import dev.postern.protocol.model.ModelPrice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

public final class ModelTargets {
    private static final List<Provider> PROVIDERS =
            Stream.of(ModelApi.values()).map(Provider::of).toList();
    private static final Pattern MODEL = Pattern.compile("m");
    private static final PriceList PRICES = new PriceList(Map.of("m", new ModelPrice(1, 2, null, null, null)));

    private ModelTargets() {}

    @Fuzz(
            value = {
                "/v1/messages/count_tokens?beta=true",
                "/responses",
                "/v1beta/models/m:streamGenerateContent?alt=sse"
            },
            heapMib = 64)
    public static void requestTarget(String input) {
        for (Provider provider : PROVIDERS) {
            try {
                assertThat(filter(provider).target("POST", input).text()).doesNotContain("..", "#", " ");
            } catch (RequestRefused e) {
                assertThat(e.getMessage()).hasSizeLessThan(500);
            }
        }
    }

    @Fuzz(
            value = {"""
        {"model":"m","service_tier":"auto","tools":[{"type":"custom","input_schema":{"a":1}}],"messages":[{"content":[{"source":{"type":"base64","data":"AA"}}]}]}""", """
        {"model":"m","input":[{"type":"message","content":[{"image_url":"data:a"}]}],"tools":[{"type":"function"}]}""", """
        {"model":"m","contents":[{"parts":[{"inlineData":{"data":"AA"}}]}],"tools":[{"functionDeclarations":[]}]}"""},
            heapMib = 64)
    public static void requestBody(byte[] input) throws IOException {
        try (FileChannel body = RequestFiles.create()) {
            body.write(ByteBuffer.wrap(input));
            for (Provider provider : PROVIDERS) {
                try {
                    ModelRequest request = filter(provider).check(new RequestFilter.Target("/", null, true), body);
                    assertThat(request.model()).isEqualTo("m");
                    assertThat(request.likelyTokens()).isBetween(0L, request.bytes());
                } catch (RequestRefused e) {
                    assertThat(e.getMessage()).hasSizeLessThan(500);
                }
            }
        }
    }

    @Fuzz(
            value = {"""
        data: {"type":"message_start","message":{"model":"m","usage":{"input_tokens":5,"iterations":[{},{"output_tokens":1}]}}}
        data: {"usage":{"output_tokens":7}}
        data: [DONE]
        """, """
        {"response":{"service_tier":"flex","usage":{"input_tokens":5}},"error":{"details":[{},{}]}}""", """
        [{"candidates":[{"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":5}}]"""},
            heapMib = 64)
    public static void replyParser(byte[] input) throws IOException {
        for (Provider provider : PROVIDERS) {
            new ReplyParser(provider, PRICES, new ModelRequest("m", 1, 1, 1), () -> {}, _ -> {})
                    .read(new ByteArrayInputStream(input));
        }
    }

    private static RequestFilter filter(Provider provider) {
        return new RequestFilter(provider, MODEL, MODEL, ModelPlan.WebAccess.NONE);
    }
}
