package dev.postern.protocol.plan;

import dev.postern.protocol.model.ModelPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the gateway does.
 *
 * @param model null for a run that calls no model through it
 * @param proxy null for a run that is not confined
 * @param mcpServers the recipe's remote servers
 */
public record GatewayPlan(
        @Nullable ModelPlan model, @Nullable Proxy proxy, List<McpServer> mcpServers, int controlPort) {
    /**
     * @param allow the entries of {@code network.allow}, with each group replaced by its hosts
     * @param privateCidrs the chart's ranges that look public but are not
     */
    public record Proxy(List<String> allow, List<String> privateCidrs, int port) {
        /** It is the same in every run, because a tool may store it in a cache that outlives the run. */
        public static final int PORT = 17680;
    }
}
