package dev.postern.protocol.plan;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The agent CLI of a run, and its settings.
 *
 * @param id the name by which the CLI is registered
 * @param model the model id as that CLI takes it; empty if it calls no model
 * @param command the recipe's own command; empty if the CLI calls a model
 * @param maxTurns null if there is no limit, or if the gateway enforces it
 * @param reportLanguages the languages in which the model must write its final report. An empty list lets the model
 *     choose, and null means that it is not asked for a report.
 */
public record CliPlan(
        String id,
        String model,
        List<String> command,
        Tools tools,
        @Nullable Integer maxTurns,
        List<McpServer> mcpServers,
        @Nullable List<String> reportLanguages) {

    public static CliPlan ofCommand(String id, List<String> command) {
        return new CliPlan(id, "", command, new Tools(false, List.of(), List.of(), true), null, List.of(), null);
    }

    /** @param allowed the recipe's rules, for a CLI that enforces rules; otherwise exactly the tools to offer */
    public record Tools(boolean bypassPermissions, List<String> allowed, List<String> disallowed, boolean shell) {}

    /** Returns the plan with each remote MCP server at the address that the gateway has for it. */
    public CliPlan withRemoteServers(Map<String, URI> urls) {
        List<McpServer> servers = mcpServers.stream()
                .map(server -> server.isRemote() ? server.at(Objects.toString(urls.get(server.name()), "")) : server)
                .toList();
        return new CliPlan(id, model, command, tools, maxTurns, servers, reportLanguages);
    }
}
