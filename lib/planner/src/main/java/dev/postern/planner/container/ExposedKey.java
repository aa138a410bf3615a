package dev.postern.planner.container;

import dev.postern.protocol.plan.McpServer;
import java.util.List;

/**
 * A key of {@code agent-secrets} that untrusted code can read.
 *
 * @param exposedAs the variable or the header that carries it
 * @param field the recipe's field that asks for it
 */
public record ExposedKey(String key, String exposedAs, String field) {
    static List<ExposedKey> of(List<McpServer> servers) {
        return servers.stream()
                .flatMap(server -> server.secrets().entrySet().stream())
                .map(secret -> new ExposedKey(secret.getValue(), secret.getKey(), "resources.mcp_servers"))
                .toList();
    }
}
