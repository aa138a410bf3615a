package dev.postern.protocol.plan;

import java.util.List;
import java.util.Map;

/**
 * An MCP server for the agent's CLI.
 *
 * @param target the program, or the URL
 * @param secrets its variables or headers: in a plan the keys of {@code agent-secrets}, and for a CLI their values
 */
public record McpServer(
        String name, Transport transport, String target, List<String> args, Map<String, String> secrets) {
    public enum Transport {
        STDIO,
        HTTP,
        SSE
    }

    public McpServer withSecrets(Map<String, String> values) {
        return new McpServer(name, transport, target, args, values);
    }

    public boolean isRemote() {
        return transport != Transport.STDIO;
    }

    /** Returns a remote server as the agent sees it, without its headers. */
    public McpServer at(String url) {
        return new McpServer(name, transport, url, args, Map.of());
    }
}
