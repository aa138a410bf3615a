package dev.postern.agents.gemini;

import dev.postern.agents.session.CliSession;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.Toml;
import dev.postern.common.RunFailure;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.McpServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * The contents of Gemini CLI's settings file and of its policy file.
 *
 * @param instructionsFile a path below the CLI's folder. The CLI also looks for it in the clone, so no repository may be
 *     able to guess it.
 */
record GeminiCliSettings(AgentCli cli, CliPlan plan, String instructionsFile) {
    private static final Map<String, List<String>> TOOLS = Map.of(
            "Read", List.of("read_file"),
            "Glob", List.of("glob", "list_directory"),
            "Grep", List.of("grep_search"),
            "Edit", List.of("replace"),
            "Write", List.of("write_file"),
            "Bash", List.of("run_shell_command", "list_background_processes", "read_background_output"),
            "WebSearch", List.of("google_web_search"),
            "WebFetch", List.of("web_fetch"));

    /** By default these helpers call a Pro model that the run did not ask for. */
    private static final List<String> COSTLY_HELPERS =
            List.of("chat-compression-default", "chat-compression-3-pro", "loop-detection-double-check");

    /**
     * The CLI takes any Gemini model besides versions 2 and 3 for an old one, and removes the backslashes from the files that it
     * writes, unless its settings define that model.
     */
    private Map<String, Object> modelDefinitions() {
        Map<String, Boolean> features = Map.of("thinking", true, "multimodalToolUse", true);
        return plan.model().matches("gemini-(?![23]([.-]|$)).*")
                ? Map.of(plan.model(), Map.of("tier", "custom", "family", "gemini-3", "features", features))
                : Map.of();
    }

    private Map<String, Object> modelConfigs() {
        Map<String, String> ownModel = Map.of("model", plan.model());
        List<Map<String, Map<String, String>>> overrides = COSTLY_HELPERS.stream()
                .map(helper -> Map.of("match", Map.of("model", helper), "modelConfig", ownModel))
                .toList();
        return Map.of("modelDefinitions", modelDefinitions(), "customOverrides", overrides);
    }

    /** @param variables the environment of the CLI, to which this adds the variables that the settings refer to */
    Map<String, Object> general(CliSession session, OptionalInt maxTurns, Map<String, String> variables)
            throws RunFailure {
        Map<String, Object> servers = new TreeMap<>();
        for (McpServer server : session.environment().resolveSecrets(plan.mcpServers())) {
            servers.put(server.name(), server(server, variables));
        }
        String login = cli.providerSwitch(variables).isPresent() ? "vertex-ai" : "gemini-api-key";
        boolean definesModel = !modelDefinitions().isEmpty();
        return Map.ofEntries(
                // Without useExternal, the repository's .gemini/.env is read in spite of ignoreLocalEnv.
                Map.entry("security", Map.of("auth", Map.of("selectedType", login, "useExternal", true))),
                Map.entry("advanced", Map.of("ignoreLocalEnv", true)),
                Map.entry("privacy", Map.of("usageStatisticsEnabled", false)),
                Map.entry("telemetry", Map.of("enabled", false)),
                Map.entry("general", Map.of("enableAutoUpdate", false, "enableAutoUpdateNotification", false)),
                Map.entry("skills", Map.of("enabled", false)),
                Map.entry("hooksConfig", Map.of("enabled", false)),
                Map.entry("experimental", Map.of("enableAgents", false, "dynamicModelConfiguration", definesModel)),
                Map.entry("context", contextSettings(session.task())),
                Map.entry("model", Map.of("maxSessionTurns", maxTurns.orElse(-1))),
                Map.entry("modelConfigs", modelConfigs()),
                Map.entry("mcpServers", servers));
    }

    /** Without boundary markers, an import in the instructions can reach nothing outside the folder of their file. */
    private Map<String, Object> contextSettings(AgentTask task) {
        List<String> foldersOutside =
                task.foldersOutside().stream().map(Path::toString).toList();
        return Map.ofEntries(
                Map.entry("importFormat", "flat"),
                Map.entry("fileName", instructionsFile),
                Map.entry("memoryBoundaryMarkers", List.of()),
                Map.entry("includeDirectories", foldersOutside));
    }

    /** The CLI expands {@code $NAME} in its settings, and a second time in variables and headers. */
    private static Map<String, Object> server(McpServer server, Map<String, String> variables) {
        UnaryOperator<String> literal = text -> {
            String name = "POSTERN_MCP_" + variables.size();
            variables.put(name, text);
            return "${" + name + "}";
        };
        Map<String, String> secrets = new TreeMap<>(server.secrets());
        secrets.replaceAll((_, value) -> literal.apply(value.replace("$", "\\$")));
        String target = literal.apply(server.target());
        if (server.isRemote()) {
            String transport = server.transport().name().toLowerCase(Locale.ROOT);
            return Map.of("type", transport, "url", target, "headers", secrets);
        }
        List<String> args = server.args().stream().map(literal).toList();
        return Map.of("command", target, "args", args, "env", secrets);
    }

    String policy() throws IOException {
        List<Map<String, Object>> rules = new ArrayList<>();
        rules.add(Map.of("toolName", "*", "decision", "deny", "priority", 900));
        plan.tools().allowed().stream()
                .flatMap(tool -> TOOLS.getOrDefault(tool, List.of()).stream())
                .forEach(tool -> rules.add(Map.of("toolName", tool, "decision", "allow", "priority", 910)));
        plan.mcpServers()
                .forEach(server -> rules.add(
                        Map.of("toolName", "*", "mcpName", server.name(), "decision", "allow", "priority", 910)));
        return Toml.write(Map.of("rule", rules));
    }
}
