package dev.postern.agents.claude;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.Guidance;
import dev.postern.agents.spi.Invocation;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.model.ModelTimeout;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.McpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Writes Claude Code's settings for one round, and builds the command that starts it. */
record ClaudeCodeLauncher(
        Path program, CliPlan plan, FileToolsOnly fileToolsOnly, AgentTask task, AgentEnvironment environment) {
    private static final String TIMEOUT_MILLIS =
            Long.toString(ModelTimeout.CLI.duration().toMillis());

    private static final Map<String, String> VARIABLES = Map.ofEntries(
            Map.entry("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            Map.entry("DISABLE_AUTOUPDATER", "1"),
            // Without this, the CLI would call a newer model than the one that the recipe names and the gateway allows.
            Map.entry("CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP", "1"),
            // Without this, the CLI would give up after three minutes of overload at the most.
            Map.entry("CLAUDE_CODE_RETRY_WATCHDOG", "1"),
            Map.entry("API_TIMEOUT_MS", TIMEOUT_MILLIS),
            Map.entry("CLAUDE_STREAM_IDLE_TIMEOUT_MS", TIMEOUT_MILLIS),
            Map.entry("API_FORCE_IDLE_TIMEOUT", "0"));

    private static final Map<String, String> SHELL_DEFAULTS = Map.ofEntries(
            // At the end of its turn, the CLI kills a command that is in the background, and still reports success.
            Map.entry("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1"),
            Map.entry("BASH_DEFAULT_TIMEOUT_MS", "600000"),
            Map.entry("BASH_MAX_TIMEOUT_MS", "3600000"),
            // Without this, the model could start a sub-agent on a model that the gateway refuses.
            Map.entry("CLAUDE_CODE_SUBAGENT_MODEL_FORCE", "1"));

    /** WebFetch would first ask Anthropic about each host, which it cannot do in a closed network. */
    private static final String SETTINGS = SkillPlugin.settingsWith("skipWebFetchPreflight", true);

    ClaudeCodeTools tools() {
        return new ClaudeCodeTools(plan.tools(), !task.guidance().skills().isEmpty());
    }

    Invocation invocation(Path settings, List<String> roundFlags, String message) throws RunFailure, IOException {
        List<String> command = new ArrayList<>(List.of(program.toString(), "--print", "--verbose"));
        command.addAll(roundFlags);
        command.addAll(List.of("--input-format=stream-json", "--output-format=stream-json", "--model=" + plan.model()));
        // By default the CLI would run the clone's hooks and MCP servers, and let its settings redirect the key.
        command.addAll(List.of("--setting-sources=", "--strict-mcp-config"));
        command.addAll(instructionFlags(settings));
        command.addAll(tools().flags());
        if (tools().offersSkillTool()) {
            command.addAll(SkillPlugin.install(task, settings));
        }
        if (!plan.mcpServers().isEmpty()) {
            command.add("--mcp-config=" + mcpConfig(environment.resolveSecrets(plan.mcpServers())));
        }
        if (plan.tools().shell()) {
            command.add("--settings=" + SETTINGS);
        } else {
            command.addAll(fileToolsOnly.flags());
            command.addAll(FileToolsOnly.readOnly(task.foldersOutside()));
        }
        return new Invocation(command, variables(settings), verbatim(message), task.directory());
    }

    private List<String> instructionFlags(Path settings) throws IOException {
        Guidance guidance = tools().offersSkillTool() ? task.guidance().withoutSkills() : task.guidance();
        // The CLI accepts only the schema of an object, and only in its own version of JSON Schema.
        ObjectNode schema = task.schema() instanceof ObjectNode whole
                        && whole.path("type").asText().equals("object")
                ? whole.deepCopy().without("$schema")
                : null;
        String shared = task.instructions() + guidance.toMarkdown();
        Path forAgent = Files.writeString(
                settings.resolve("briefing.md"), shared + (schema == null ? task.schemaInstructions() : ""));
        List<String> flags = new ArrayList<>(List.of("--append-system-prompt-file=" + forAgent));
        if (!guidance.toMarkdown().isEmpty()) {
            // A sub-agent gets only the guidance, since the rest says how the main agent must finish.
            flags.add("--append-subagent-system-prompt-file="
                    + Files.writeString(settings.resolve("guidance.md"), guidance.toMarkdown()));
        }
        if (schema != null) {
            flags.add("--json-schema=" + schema);
        }
        return flags;
    }

    private Map<String, String> variables(Path settings) {
        Map<String, String> variables = new HashMap<>(
                plan.tools().shell()
                        ? environment.variables()
                        : FileToolsOnly.neededVariables(environment.variables()));
        variables.putAll(VARIABLES);
        variables.put("CLAUDE_CONFIG_DIR", settings.toString());
        if (plan.tools().shell()) {
            SHELL_DEFAULTS.forEach(variables::putIfAbsent);
        }
        return variables;
    }

    private static Path mcpConfig(List<McpServer> servers) throws IOException {
        Map<String, Object> config = new TreeMap<>();
        servers.forEach(server -> config.put(server.name(), mcpServer(server)));
        return Files.writeString(Files.createTempFile("mcp", ".json"), Json.write(Map.of("mcpServers", config)));
    }

    private static Map<String, Object> mcpServer(McpServer server) {
        String transport = server.transport().name().toLowerCase(Locale.ROOT);
        return server.isRemote()
                ? Map.of("type", transport, "url", server.target(), "headers", server.secrets())
                : Map.of("command", server.target(), "args", server.args(), "env", server.secrets());
    }

    /** {@code client_composed} stops the CLI from running a leading {@code /command} and from attaching {@code @path}. */
    private static String verbatim(String prompt) {
        return Json.write(Map.of(
                        "type", "user", "client_composed", true, "message", Map.of("role", "user", "content", prompt)))
                + "\n";
    }
}
