package dev.postern.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Yaml;
import dev.postern.protocol.event.Event;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a call costs. The model m costs a tenth of a cent for an input token, and a cent for an output token. */
class GatewayCostTest extends GatewayTestBase {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ANTHROPIC | m               | {}                    | 1.111  | usage: { input_tokens: 1, cache_read_input_tokens: 100, cache_creation_input_tokens: 80, output_tokens: 100 }
            ANTHROPIC | m               | {}                    | 0.21   | usage: { cache_creation_input_tokens: 120, cache_creation: { ephemeral_1h_input_tokens: 80 } }
            ANTHROPIC | m               | speed: fast           | 0.02   | usage: { output_tokens: 1 }
            ANTHROPIC | m               | {}                    | 0.011  | usage: { output_tokens: 1, inference_geo: us }
            ANTHROPIC | m               | {}                    | 0.04   | usage: { output_tokens: 1, server_tool_use: { web_search_requests: 3 } }
            ANTHROPIC | m               | fallbacks: default    | 0.05   | usage: { output_tokens: 2, iterations: [{ output_tokens: 1 }, { model: helper, output_tokens: 2 }] }
            ANTHROPIC | m               | fallbacks: default    | 0.04   | usage: { output_tokens: 2, iterations: [{ model: helper, output_tokens: 2 }] }
            ANTHROPIC | helper-20260101 | {}                    | 0.0201 | usage: { input_tokens: 100, output_tokens: 1 }
            ANTHROPIC | helper          | {}                    | 0.141  | usage: { input_tokens: 101, output_tokens: 1 }
            ANTHROPIC | router/free     | {}                    | 0      | usage: { input_tokens: 5, output_tokens: 5 }
            ANTHROPIC | unpriced        | {}                    | 0.01   | { model: m, usage: { output_tokens: 1 } }
            OPENAI    | m               | {}                    | 0.17   | response: { usage: { input_tokens: 190, input_tokens_details: { cached_tokens: 100, cache_write_tokens: 40 }, output_tokens: 6 } }
            OPENAI    | m               | service_tier: priority | 0.02  | response: { service_tier: default, usage: { output_tokens: 1 } }
            GEMINI    | m               | {}                    | 0.05   | usageMetadata: { promptTokenCount: 110, cachedContentTokenCount: 100, candidatesTokenCount: 1, thoughtsTokenCount: 2 }
            """)
    void pricesEachKindOfTokenApart(String api, String model, String fields, double cost, String reply)
            throws Exception {
        start("api: " + api, _ -> stream(reply));

        gateway.post(
                TARGETS.get(api),
                Yaml.patched(Yaml.parse(fields), Yaml.parse("model: " + model)).toString());

        Event.Usage usage = gateway.finish();
        assertThat(usage.costUsd()).isEqualTo(cost);
        assertThat(usage.unpricedModels()).isEmpty();
    }

    @Test
    void aModelWithoutAPriceCountsAtTheHighestOfEachKindAndIsNamed() throws Exception {
        start("limits: { maxCostUsd: 0.01 }", _ -> stream("usage: { input_tokens: 1, output_tokens: 1 }"));

        gateway.post(MESSAGES, "{\"model\":\"unpriced\"}");

        assertThat(gateway.nextReply()).asString().contains("with unpriced at the provider's highest price");
        assertThat(gateway.finish()).isEqualTo(new Event.Usage(1, 1, 0, 0, 0, 0.021, List.of("unpriced")));
    }

    @Test
    void aModelWithoutACacheDoesNotRaiseThePriceOfAnUnpricedModelsCacheReads() throws Exception {
        start("prices: { pro: { input: 5000, output: 1 } }", _ -> stream("usage: { cache_read_input_tokens: 1000 }"));

        gateway.post(MESSAGES, "{\"model\":\"unpriced\"}");

        assertThat(gateway.finish().cost()).isEqualTo(0.1);
    }

    @Test
    void aRequestCannotBePricedByOneModelAndAnsweredByAnother() throws Exception {
        start("{}", MODEL);

        assertThat(gateway.post(MESSAGES, "{\"model\":\"m\",\"MODEL\":\"free\"}")
                        .statusCode())
                .isEqualTo(400);
    }
}
