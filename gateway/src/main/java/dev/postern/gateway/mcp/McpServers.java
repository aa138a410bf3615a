package dev.postern.gateway.mcp;

import com.sun.net.httpserver.HttpHandler;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.common.secrets.SecretReader;
import dev.postern.gateway.http.LocalServer;
import dev.postern.protocol.plan.McpServer;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Gives each remote MCP server an address on the loopback interface. */
public final class McpServers implements AutoCloseable {
    private final Map<String, URI> urls = new TreeMap<>();
    private @Nullable LocalServer local;
    private volatile boolean isSuspended;

    private McpServers() {}

    /** Fails if a key is missing or malformed, so that the agent does not start. */
    public static McpServers start(List<McpServer> servers, SecretReader keys, ProxyAndTrust network)
            throws RunFailure, IOException {
        McpServers started = new McpServers();
        for (McpServer server : servers) {
            if (started.local == null) {
                started.local = new LocalServer(Executors.newVirtualThreadPerTaskExecutor());
            }
            McpCredentials credentials = new McpCredentials(server, keys);
            credentials.headers();
            McpRelay relay = new McpRelay(server, credentials, network);
            started.urls.put(server.name(), started.local.serve(started.unlessSuspended(relay)));
        }
        return started;
    }

    private HttpHandler unlessSuspended(HttpHandler relay) {
        return exchange -> {
            if (isSuspended) {
                try (exchange) {
                    LocalServer.respond(exchange, 403, "Postern's gateway: the agent has ended");
                }
            } else {
                relay.handle(exchange);
            }
        };
    }

    /** The agent's code runs in the verifier between two rounds, and may know the addresses. */
    public void setSuspended(boolean suspended) {
        isSuspended = suspended;
    }

    public Map<String, URI> urls() {
        return urls;
    }

    @Override
    public void close() {
        if (local != null) {
            local.stop();
        }
    }
}
