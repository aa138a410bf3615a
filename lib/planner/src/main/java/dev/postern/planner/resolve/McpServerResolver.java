package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Reason;
import dev.postern.crds.definition.McpServerSpec;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.field.Addresses;
import dev.postern.planner.field.ArgumentLimits;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.plan.McpServer;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;

/** Reads a recipe's MCP servers. */
final class McpServerResolver {
    private McpServerResolver() {}

    static List<McpServer> resolve(Recipe recipe, Problems problems) {
        Set<String> names = new HashSet<>();
        List<McpServer> servers = new ArrayList<>();
        for (ListEntry<McpServerSpec> entry :
                ListEntry.of("resources.mcp_servers", recipe.resources().mcpServers())) {
            if (!names.add(entry.value().name())) {
                problems.add(invalid(entry, "is listed twice: give each server its own name"));
            }
            problems.attempt(() -> transport(entry.value()) == McpServer.Transport.STDIO ? local(entry) : remote(entry))
                    .ifPresent(servers::add);
        }
        return servers;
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
            case null -> OptionalText.of(spec.url()).isEmpty() ? McpServer.Transport.STDIO : McpServer.Transport.HTTP;
        };
    }

    private static McpServer local(ListEntry<McpServerSpec> entry) throws Rejection {
        McpServerSpec spec = entry.value();
        String command = OptionalText.of(spec.command())
                .orElseThrow(() -> new Rejection(invalid(entry, "needs a command or a url")));
        if (OptionalText.of(spec.url()).isPresent() || !spec.headers().isEmpty() || spec.headersSecret() != null) {
            throw new Rejection(invalid(entry, "runs over stdio, which takes no url or headers: remove them"));
        }
        Rejection.throwIfAny(ListEntry.of(entry.field() + ".args", spec.args()).stream()
                .flatMap(
                        argument -> ArgumentLimits.check(
                                argument.field(), "an argument of the MCP server " + spec.name(), argument.value())
                                .stream())
                .toList());
        Map<String, String> variables = new TreeMap<>();
        spec.env().forEach(variable -> variables.put(variable.name(), variable.ref()));
        return new McpServer(spec.name(), McpServer.Transport.STDIO, command, spec.args(), variables);
    }

    private static McpServer remote(ListEntry<McpServerSpec> entry) throws Rejection {
        McpServerSpec spec = entry.value();
        if (OptionalText.of(spec.command()).isPresent()
                || !spec.args().isEmpty()
                || !spec.env().isEmpty()) {
            throw new Rejection(invalid(entry, "runs over HTTP, which takes no command, args or env: remove them"));
        }
        URI url = Addresses.http(
                entry.field() + ".url", "the url of the MCP server " + spec.name(), requireNonNullElse(spec.url(), ""));
        Map<String, String> headers = new TreeMap<>();
        spec.headers().forEach(header -> headers.put(header.name(), header.ref()));
        OptionalText.of(spec.headersSecret()).ifPresent(key -> headers.put("Authorization", key));
        return new McpServer(spec.name(), transport(spec), url.toString(), List.of(), headers);
    }

    private static Problem invalid(ListEntry<McpServerSpec> entry, String complaint) {
        return new Problem(
                Reason.INVALID_MCP_SERVER,
                entry.field(),
                "the MCP server " + entry.value().name() + " " + complaint);
    }
}
