package dev.postern.planner.plan;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.McpServerSpec;
import dev.postern.crds.Reason;
import dev.postern.crds.Recipe;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.validate.Addresses;
import dev.postern.planner.validate.ArgumentLimits;
import dev.postern.protocol.plan.McpServer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeMap;

/** The recipe's MCP servers, checked. */
final class McpServers {
    private static final String FIELD = "resources.mcp_servers";

    private McpServers() {}

    static List<McpServer> of(Recipe recipe) throws Refusal {
        Map<String, McpServer> servers = new LinkedHashMap<>();
        for (McpServerSpec spec : recipe.resources().mcpServers()) {
            boolean local = transport(spec) == McpServer.Transport.STDIO;
            McpServer earlier = servers.put(spec.name(), local ? local(spec) : remote(spec));
            refuseIf(earlier != null, spec, "is listed twice: give each server its own name");
        }
        return List.copyOf(servers.values());
    }

    static SequencedMap<String, McpServer.Transport> transports(Recipe recipe) {
        SequencedMap<String, McpServer.Transport> transports = new LinkedHashMap<>();
        recipe.resources().mcpServers().forEach(spec -> transports.put(spec.name(), transport(spec)));
        return transports;
    }

    private static McpServer.Transport transport(McpServerSpec spec) {
        return switch (spec.transport()) {
            case STDIO -> McpServer.Transport.STDIO;
            case HTTP -> McpServer.Transport.HTTP;
            case SSE -> McpServer.Transport.SSE;
            case null -> RunRequest.given(spec.url()).isEmpty() ? McpServer.Transport.STDIO : McpServer.Transport.HTTP;
        };
    }

    private static McpServer local(McpServerSpec spec) throws Refusal {
        Optional<String> command = RunRequest.given(spec.command());
        refuseIf(command.isEmpty(), spec, "needs a command or a url");
        refuseIf(
                RunRequest.given(spec.url()).isPresent() || !spec.headers().isEmpty() || spec.headersSecret() != null,
                spec,
                "runs over stdio, which takes no url or headers: remove them");
        for (String argument : spec.args()) {
            ArgumentLimits.checked(FIELD, "an argument of the MCP server " + spec.name(), argument);
        }
        Map<String, String> variables = new TreeMap<>();
        spec.env().forEach(variable -> variables.put(variable.name(), variable.ref()));
        return new McpServer(spec.name(), McpServer.Transport.STDIO, command.orElseThrow(), spec.args(), variables);
    }

    private static McpServer remote(McpServerSpec spec) throws Refusal {
        refuseIf(
                RunRequest.given(spec.command()).isPresent()
                        || !spec.args().isEmpty()
                        || !spec.env().isEmpty(),
                spec,
                "runs over HTTP, which takes no command, args or env: remove them");
        Map<String, String> headers = new TreeMap<>();
        spec.headers().forEach(header -> headers.put(header.name(), header.ref()));
        RunRequest.given(spec.headersSecret()).ifPresent(key -> headers.put("Authorization", key));
        return new McpServer(
                spec.name(),
                transport(spec),
                Addresses.http(FIELD, "the url of the MCP server " + spec.name(), requireNonNullElse(spec.url(), ""))
                        .toString(),
                List.of(),
                headers);
    }

    private static void refuseIf(boolean condition, McpServerSpec spec, String problem) throws Refusal {
        if (condition) {
            throw new Refusal(Reason.INVALID_MCP_SERVER, FIELD, "the MCP server " + spec.name() + " " + problem);
        }
    }
}
