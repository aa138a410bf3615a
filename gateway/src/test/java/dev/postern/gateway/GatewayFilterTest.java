package dev.postern.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import dev.postern.kit.Server;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which requests the gateway forwards. */
class GatewayFilterTest extends GatewayTestBase {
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
        assertThat(upstream.requests()).isEmpty();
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
            ANTHROPIC | 403 | 200 | "messages":[{"content":[{"type":"tool_addition","tool":{"definition":{"type":"web_search_20260318"}}}]}]
            ANTHROPIC | 403 | 403 | "messages":[{"content":[{"tool_changes":[{"tool":{"definition":{"type":"code_execution_1"}}}]}]}]
            ANTHROPIC | 200 | 200 | "messages":[{"content":[{"tool":{"definition":{"input_schema":{"model":"x","source":{"type":"string"}}}}}]}]
            ANTHROPIC | 403 | 403 | "compaction":{"type":"summarize"}
            ANTHROPIC | 403 | 403 | "thread":{"type":"continue"}
            ANTHROPIC | 200 | 200 | "fallbacks":[{"model":"helper"}],"messages":[{"content":[{"type":"fallback","to":{"model":"other"}}]}]
            ANTHROPIC | 403 | 403 | "fallbacks":[{"model":"other"}]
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
    void filtersModelsAndTheProvidersOwnTools(String api, int withoutWeb, int withWeb, String fields) throws Exception {
        for (boolean web : List.of(false, true)) {
            try (Server model = new Server(MODEL);
                    RunningGateway one = new RunningGateway(
                            root, model.url(), "{ api: " + api + ", web: " + (web ? "ALL" : "NONE") + " }", Map.of())) {
                int expected = web ? withWeb : withoutWeb;

                assertThat(one.post(TARGETS.get(api), "{\"model\":\"m\"," + fields + "}")
                                .statusCode())
                        .isEqualTo(expected);
                assertThat(model.requests()).hasSize(expected == 200 ? 1 : 0);
            }
        }
    }

    @Test
    void refusesAnotherModelInThePathAndARequestPastTheLimit() throws Exception {
        start("api: GEMINI", MODEL);

        assertThat(gateway.post("/v1beta/models/other:generateContent", "{}").body())
                .contains("'other' is not allowed");
        assertThat(gateway.post(
                                TARGETS.get("GEMINI"),
                                ("{\"" + "n".repeat(1000) + "\":").repeat(300) + "1" + "}".repeat(300))
                        .statusCode())
                .isEqualTo(400);
        assertThat(gateway.post(TARGETS.get("GEMINI"), " ".repeat(32 << 20) + "{}")
                        .statusCode())
                .isEqualTo(413);
        assertThat(upstream.requests()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
ANTHROPIC | 200 | "tools":[{"type":"web_search_20250305"}]
ANTHROPIC | 403 | "tools":[{"type":"web_fetch_20250910"}]
ANTHROPIC | 403 | "mcp_servers":[{"url":"x"}]
OPENAI    | 403 | "tools":[{"type":"mcp"}]
OPENAI    | 403 | "input":[{"content":[{"image_url":"https://example.com/x"}]}]
GEMINI    | 403 | "tools":[{"urlContext":{}}]
""")
    void aSearchDoesNotLetTheProviderCallOtherServers(String api, int status, String fields) throws Exception {
        start("{ api: " + api + ", web: SEARCH }", MODEL);

        assertThat(gateway.post(TARGETS.get(api), "{\"model\":\"m\"," + fields + "}")
                        .statusCode())
                .isEqualTo(status);
    }

    @Test
    void aCallerWhoKnowsOnlyThePortIsNotServed() throws Exception {
        start("{}", MODEL);

        assertThat(Command.sh(
                        root,
                        "curl -s -o /dev/null -w '%{http_code}' -d '" + RunningGateway.REQUEST + "' "
                                + gateway.url("").resolve(MESSAGES)))
                .isEqualTo("404");
        assertThat(upstream.requests()).isEmpty();
    }
}
