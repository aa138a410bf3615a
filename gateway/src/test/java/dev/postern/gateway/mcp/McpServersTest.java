package dev.postern.gateway.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.net.NetworkSettings;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.common.secrets.SecretReader;
import dev.postern.kit.Command;
import dev.postern.kit.McpSseStandIn;
import dev.postern.kit.McpStandIn;
import dev.postern.kit.Server;
import dev.postern.protocol.plan.McpServer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(30)
class McpServersTest {
    private static final String KEY = "Bearer made-up-mcp-key";

    @TempDir
    private Path folder;

    @AutoClose
    private Server upstream;

    @AutoClose
    private McpServers servers;

    private URI start(McpServer.Transport transport, String url) throws Exception {
        Files.writeString(folder.resolve("key"), KEY + "\n");
        servers = McpServers.start(
                List.of(new McpServer("m", transport, url, List.of(), Map.of("Authorization", "key"))),
                SecretReader.mountedAt(folder),
                new ProxyAndTrust(NetworkSettings.DIRECT));
        return servers.urls().get("m");
    }

    private URI start(Server.Handler handler) throws Exception {
        upstream = new Server(handler);
        return start(McpServer.Transport.HTTP, upstream.url() + "/mcp?team=a");
    }

    private String curl(Object arguments) {
        return Command.sh(folder, "curl -si --path-as-is " + arguments);
    }

    @Test
    void addsTheHeadersAndNeverReturnsThem() throws Exception {
        URI url = start(request -> new Server.Response(
                200,
                Map.of("Mcp-Session-Id", "s1", "Set-Cookie", "c=1"),
                request.body() + " " + request.header("Authorization") + " made-up-mcp-key"));

        assertThat(curl("-d hello -H 'Authorization: own' -H 'Mcp-Session-Id: s0' -H 'X-Forwarded-Host: x' " + url))
                .contains("hello *** ***")
                .containsIgnoringCase("mcp-session-id: s1")
                .doesNotContain("c=1");
        assertThat(upstream.requests())
                .singleElement()
                .satisfies(request -> assertThat(List.of(
                                request.uri().toString(),
                                request.header("Authorization"),
                                request.header("Mcp-Session-Id"),
                                request.header("X-Forwarded-Host")))
                        .containsExactly("/mcp?team=a", KEY, "s0", ""));
    }

    @Test
    void theAgentCannotChooseAnotherUrlOrMethod() throws Exception {
        URI url = start(McpStandIn::handle);

        assertThat(List.of(url + "/../admin", url + "?team=b", url + "x", url.resolve("/mcp"), "-X TRACE " + url))
                .allMatch(arguments -> curl(arguments).startsWith("HTTP/1.1 404"));
        assertThat(upstream.requests()).isEmpty();
    }

    @Test
    void followsARedirectOnlyWithinTheServer() throws Exception {
        try (Server other = new Server(McpStandIn::handle)) {
            URI url = start(request -> request.uri().getPath().endsWith("/")
                    ? Server.Response.text(200, "text/plain", "got " + request.body())
                    : Server.Response.redirect(307, request.body().equals("away") ? other.url() : "/mcp/"));

            assertThat(curl("-d here " + url)).endsWith("got here");
            assertThat(curl("-d away " + url)).contains("502", "another server");
            assertThat(other.requests()).isEmpty();
        }
    }

    @Test
    @Timeout(5)
    void theEndpointIsFoundQuicklyInALongEvent() throws Exception {
        upstream = new Server(_ ->
                Server.Response.text(200, "text/event-stream", "data:/\n".repeat(1100) + ": ✅\r\n\r\ndata: next\n\n"));

        assertThat(curl(start(McpServer.Transport.SSE, upstream.url() + "/sse")))
                .contains("event: endpoint", "data: next");
    }

    @Test
    void anSseSessionGetsAnEndpointAtTheGatewayAndItsEventsAtOnce() throws Exception {
        try (McpSseStandIn sse = new McpSseStandIn("127.0.0.1")) {
            URI url = start(McpServer.Transport.SSE, sse.url());
            BufferedReader events =
                    new BufferedReader(new InputStreamReader(url.toURL().openStream(), UTF_8));

            String endpoint = events.lines()
                    .filter(line -> line.startsWith("data: "))
                    .findFirst()
                    .orElseThrow()
                    .substring("data: ".length());

            assertThat(curl("--json '{\"id\":1,\"method\":\"tools/call\"}' " + url.resolve(endpoint)))
                    .startsWith("HTTP/1.1 202");
            assertThat(events.lines()
                            .filter(line -> line.startsWith("data: "))
                            .findFirst()
                            .orElseThrow())
                    .contains("http got ***");
        }
    }

    @Test
    void aMissingKeyFailsBeforeTheAgentStarts() {
        assertThatThrownBy(() -> McpServers.start(
                        List.of(new McpServer(
                                "m", McpServer.Transport.HTTP, "http://127.0.0.1:1", List.of(), Map.of("A", "absent"))),
                        SecretReader.mountedAt(folder),
                        new ProxyAndTrust(NetworkSettings.DIRECT)))
                .hasMessageContaining("no key absent");
    }

    @Test
    void aTokenInTheUrlIsRedactedAndAnOrdinaryWordIsNot() throws Exception {
        upstream = new Server(request -> Server.Response.text(404, "text/plain", "Cannot GET " + request.uri()));

        assertThat(curl(start(McpServer.Transport.HTTP, upstream.url() + "/payments/0123456789abcdefghij/mcp")))
                .endsWith("Cannot GET /payments/***/mcp");
    }

    @Test
    void abandonedCallsMakeRoomForNewOnes() throws Exception {
        CompletableFuture<Server.Response> never = new CompletableFuture<>();
        URI url = start(request ->
                request.body().equals("new") ? Server.Response.text(200, "text/plain", "served") : never.join());
        Command.sh(folder, "for i in $(seq 70); do curl -s --max-time 1 -d old " + url + " & done; wait");

        assertThat(curl("-d new " + url)).endsWith("served");
        never.cancel(false);
    }

    @Test
    void betweenRoundsNothingIsForwarded() throws Exception {
        URI url = start(_ -> Server.Response.text(200, "text/plain", "answered"));

        servers.setSuspended(true);
        assertThat(curl(url)).contains(" 403 ");
        servers.setSuspended(false);
        assertThat(curl(url)).contains("answered");
        assertThat(upstream.requests()).hasSize(1);
    }
}
