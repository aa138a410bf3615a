package dev.postern.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.text.Json;
import dev.postern.planner.pod.RunManifests;
import dev.postern.protocol.model.ModelPlan;
import dev.postern.protocol.plan.GatewayPlan;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a recipe's agent may reach, and which containers it then needs. */
class NetworkPlanTest {
    private static Map<String, String> plans(String recipe) throws Exception {
        return Runs.planner()
                .render(Runs.mainJob("{ " + recipe + " }", "{}", "containers: [{ name: agent }]"))
                .plan()
                .getStringData();
    }

    private static GatewayPlan gatewayPlan(String recipe) throws Exception {
        return Json.parse(plans(recipe).get("gateway.json"), GatewayPlan.class).orElseThrow();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    description: closed                                             |
    network: { allow: [Docs.Example.com., "group:packages"] }       | docs.example.com registry.example.com *.cdn.example.com
    delivery: null                                                  | github.com api.github.com
    """)
    void theProxyAllowsTheListedHostsAndWithoutDeliveryTheForge(String recipe, String hosts) throws Exception {
        assertThat(String.join(" ", gatewayPlan(recipe).proxy().allow())).isEqualTo(hosts == null ? "" : hosts);
    }

    @Test
    void aCommandHasAGatewayOnlyIfItMayReachAHost() throws Exception {
        String exec = "model: exec, tool_config: { command: [x] }, ";

        assertThat(plans(exec + "network: {}"))
                .doesNotContainKey("gateway.json")
                .hasEntrySatisfying("agent.json", plan -> assertThat(plan).contains("\"allowedHosts\":[]"));
        assertThat(plans(exec + "network: { allow: [a.com], unrestricted: true }"))
                .doesNotContainKey("gateway.json");
        assertThat(gatewayPlan(exec + "network: { allow: [a.com] }").model()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    permission_mode: bypass                                   | NONE
    permission_mode: bypass, network: { allow: ["*.a.com"] }  | NONE
    permission_mode: bypass, network: { allow: ["*"] }        | ALL
    permission_mode: bypass, network: { unrestricted: true }  | ALL
    permission_mode: bypass, allowed_tools: [WebSearch]       | SEARCH
    allowed_tools: [WebSearch]                                | SEARCH
    allowed_tools: [WebFetch]                                 | ALL
    allowed_tools: ["WebFetch(domain:a.com)"]                 | NONE
    network: { allow: ["*"] }                                 | NONE
    """)
    void theProviderReachesTheWebOnlyIfTheRecipeNamesTheToolOrIsOpen(String recipe, ModelPlan.WebAccess web)
            throws Exception {
        assertThat(gatewayPlan(recipe).model().web()).isEqualTo(web);
    }

    @Test
    void aRemoteMcpServersAddressAndKeyGoOnlyToTheGateway() throws Exception {
        RunManifests manifests = Runs.planner()
                .render(Runs.mainJob(
                        "resources: { mcp_servers: [{ name: m, url: 'https://mcp.example.com/secret-path', headers_secret: MCP_KEY }] }",
                        "{}",
                        "containers: [{ name: agent }]"));

        assertThat(manifests.plan().getStringData().get("agent.json")).doesNotContain("secret-path", "MCP_KEY");
        assertThat(manifests.plan().getStringData().get("gateway.json")).contains("secret-path", "MCP_KEY");
        assertThat(manifests.job().getSpec().getTemplate().getSpec().getContainers())
                .allSatisfy(
                        container -> assertThat(container.getEnv().toString()).doesNotContain("MCP_KEY"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"allow: ['*']", "allow: [bedrock-runtime.us-east-1.amazonaws.com]", "unrestricted: true"})
    void aProviderThatBypassesTheGatewayRunsOnceItIsAllowed(String network) throws Exception {
        assertThat(plans("resources: { env: [{ name: CLAUDE_CODE_USE_BEDROCK, value: '1' }] }, network: { " + network
                        + " }"))
                .containsKey("agent.json");
    }

    @Test
    void anUnknownGroupIsRejectedWithThoseThatExist() {
        assertThatThrownBy(() -> plans("network: { allow: ['group:absent'] }"))
                .hasMessageContainingAll("absent", "has only packages");
    }
}
