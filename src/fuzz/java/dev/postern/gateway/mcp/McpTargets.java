package dev.postern.gateway.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.fuzz.Fuzz;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URI;
import org.junit.platform.commons.support.ReflectionSupport;

public final class McpTargets {
    private static final URI SERVER = URI.create("https://mcp.example.com/sse");
    private static final Method READ_ENDPOINT = ReflectionSupport.findMethod(
                    McpRelay.class, "readEndpoint", InputStream.class, URI.class)
            .orElseThrow();

    private McpTargets() {}

    @Fuzz(
            value = {
                ": hello\nevent: endpoint\ndata: /messages?id=1\nid: 1\n\n",
                "data:https://mcp.example.com:443/a/../b\r\n\r\n"
            },
            heapMib = 64)
    public static void mcpEndpoint(InputStream input) throws IOException {
        URI endpoint =
                (URI) ReflectionSupport.invokeMethod(READ_ENDPOINT, new McpRelay(null, null, null), input, SERVER);
        assertThat(endpoint.getHost()).isEqualToIgnoringCase(SERVER.getHost());
    }
}
