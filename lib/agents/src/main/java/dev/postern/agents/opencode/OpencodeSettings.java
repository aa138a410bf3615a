package dev.postern.agents.opencode;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.model.ModelApi;
import dev.postern.protocol.model.ModelTimeout;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.McpServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The contents of opencode's settings file. */
record OpencodeSettings(CliPlan plan, OpencodeModel model) {
    private static final Map<String, String> PERMISSIONS = Map.ofEntries(
            Map.entry("Read", "read"),
            Map.entry("Glob", "glob"),
            Map.entry("Grep", "grep"),
            Map.entry("Edit", "edit"),
            Map.entry("Bash", "bash"),
            Map.entry("WebFetch", "webfetch"),
            Map.entry("Agent", "task"));

    /** The current models of all three providers have at least this much. */
    private static final int CONTEXT_TOKENS = 200_000;

    private static final int OUTPUT_TOKENS = 32_000;

    String toJson(Path instructions, AgentEnvironment environment, boolean startsOutside) throws RunFailure {
        // The CLI would expand {env:NAME} and {file:PATH} anywhere in its settings, so the brace is escaped.
        return Json.write(config(instructions, environment, startsOutside))
                .replaceAll("\\{(?=env:|file:)", "\\\\u007b");
    }

    boolean hasShell() {
        return plan.tools().allowed().contains("Bash");
    }

    /** Returns a tree, which keeps its order, because the last permission that matches wins. */
    private ObjectNode config(Path instructions, AgentEnvironment environment, boolean startsOutside)
            throws RunFailure {
        ObjectNode config = Json.MAPPER.valueToTree(Map.ofEntries(
                Map.entry("share", "disabled"),
                Map.entry("snapshot", false),
                Map.entry("formatter", false),
                Map.entry("lsp", false),
                Map.entry("autoupdate", false),
                Map.entry("enabled_providers", List.of(model.provider())),
                Map.entry("instructions", List.of(instructions.toString())),
                Map.entry("provider", Map.of(model.provider(), provider(environment.variables())))));
        ObjectNode permissions = config.putObject("permission").put("*", "deny").put("external_directory", "allow");
        plan.tools().allowed().stream()
                .filter(PERMISSIONS::containsKey)
                .forEach(tool -> permissions.put(PERMISSIONS.get(tool), "allow"));
        if (permissions.has("edit") && !hasShell() && !startsOutside) {
            // A plugin would give this agent a shell in the next round.
            ObjectNode edits = permissions.putObject("edit").put("*", "allow");
            OpencodeFiles.projectFilePatterns().forEach(pattern -> edits.put(pattern, "deny"));
        }
        ObjectNode servers = config.putObject("mcp");
        for (McpServer server : environment.resolveSecrets(plan.mcpServers())) {
            permissions.put(server.name() + "_*", "allow");
            servers.putPOJO(server.name(), mcpServer(server));
        }
        return config;
    }

    private static Map<String, Object> mcpServer(McpServer server) {
        if (server.isRemote()) {
            return Map.of("type", "remote", "url", server.target(), "headers", server.secrets(), "oauth", false);
        }
        List<String> command = Stream.concat(Stream.of(server.target()), server.args().stream())
                .toList();
        return Map.of("type", "local", "command", command, "environment", server.secrets());
    }

    /** The CLI's list of models is not updated, and it rejects a model that is neither listed nor declared. */
    private Map<String, Object> provider(Map<String, String> variables) {
        return Map.of("options", options(variables), "models", Map.of(model.name(), declaration()));
    }

    /**
     * The CLI compacts a conversation only for a model whose window it knows. A declared window replaces the known one,
     * so none is declared for the older models, which the CLI knows and some of which have less.
     */
    private Map<String, Object> declaration() {
        boolean mayBeUnknown =
                model.api().isPresent() && !model.name().matches("(gpt-[34]|o[134]|claude-3|gemini-[12]).*");
        return mayBeUnknown ? Map.of("limit", Map.of("context", CONTEXT_TOKENS, "output", OUTPUT_TOKENS)) : Map.of();
    }

    private Map<String, Object> options(Map<String, String> variables) {
        Map<String, Object> options = new TreeMap<>(endpoint(variables));
        Stream.of("headerTimeout", "chunkTimeout")
                .forEach(name -> options.put(name, ModelTimeout.CLI.duration().toMillis()));
        return options;
    }

    /** Any other provider finds its own variables. */
    private Map<String, String> endpoint(Map<String, String> variables) {
        return model.api()
                .map(api -> Map.ofEntries(
                        Map.entry("baseURL", variables.get(api.baseUrlVariable()) + versionPath(api)),
                        Map.entry("apiKey", requireNonNull(variables.get(api.standardKeyVariable())))))
                .orElse(Map.of());
    }

    private static String versionPath(ModelApi api) {
        return switch (api) {
            case ANTHROPIC -> "/v1";
            case OPENAI -> "";
            case GEMINI -> "/v1beta";
        };
    }
}
