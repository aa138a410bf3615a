package dev.postern.agents.gemini;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.RunContext;
import dev.postern.agents.spi.Toml;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.message.AllowedModels;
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
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gemini CLI in headless mode. */
final class GeminiCliRun implements CliRun {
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

    /** The CLI has no setting that turns this rule off. */
    private static final String SHELL_NOTE =
            "A shell command is denied by policy if it repeats a script's path or a URL from an earlier command's output. Spell the path in another way, for example with a glob, and run it again.\n\n";

    private static final int MAX_MESSAGE_CHARS = 1 << 20;

    private final AgentCli cli;
    private final RunContext context;
    private final CliPlan plan;
    private final StringBuilder lastMessage = new StringBuilder();
    private @Nullable JsonNode result;
    private String lastError = "";

    GeminiCliRun(AgentCli cli, RunContext context) {
        this.cli = cli;
        this.context = context;
        this.plan = context.plan();
    }

    /** The CLI replaces a model that it deems outdated, and its helpers run on Flash. */
    @Override
    public AllowedModels allowedModels(Map<String, String> variables) {
        String successor = plan.model().replace("gemini-3-pro", "gemini-3.1-pro");
        return new AllowedModels(
                "(" + Pattern.quote(plan.model()) + "|" + Pattern.quote(successor) + ")(-customtools)?",
                "gemini-3[\\d.]*-flash[\\w-]*");
    }

    @Override
    public Invocation prepare(AgentTask task, AgentEnvironment environment) throws RunFailure, IOException {
        Path program = context.installationOf(cli);
        Path home = environment.newSettingsFolder(cli.id());
        Map<String, String> variables = new HashMap<>(environment.variables());
        variables.putAll(Map.of("GEMINI_CLI_HOME", home.toString(), "GEMINI_CLI_NO_RELAUNCH", "true", "NO_COLOR", "1"));
        // This also raises the limit on silence in the body. By default, the CLI would wait only a minute.
        variables.put(
                "GEMINI_API_HEADERS_TIMEOUT_MS",
                Long.toString(ModelTimeout.CLI.duration().toMillis()));
        // With this the repository's hooks and MCP servers would run. --skip-trust is read too late for them.
        variables.remove("GEMINI_CLI_TRUST_WORKSPACE");

        Path folder = Files.createDirectories(home.resolve(".gemini/commands")).resolve("..");
        Files.writeString(folder.resolve("GEMINI.md"), SHELL_NOTE + task.instructionsWithSchema());
        Files.writeString(folder.resolve("settings.json"), Json.write(settings(environment, variables)));
        Path policy = Files.writeString(home.resolve("policy.toml"), policy());
        // In a plain prompt, /name runs a command and @path attaches a file. The arguments of a custom command stay
        // text, so the prompt is passed to one, under a name that no repository can guess.
        String command = "task-" + UUID.randomUUID();
        Files.writeString(
                folder.resolve("commands/" + command + ".toml"),
                Toml.write(Map.of("prompt", "Your task follows its id.")));
        return new Invocation(
                List.of(
                        program.resolve("bin/node").toString(),
                        // This Node was not built for the Station's image, or for the settings of its OpenSSL.
                        "--openssl-config=/dev/null",
                        program.resolve("bundle/gemini.js").toString(),
                        "--output-format=stream-json",
                        "--model=" + plan.model(),
                        "--skip-trust",
                        "--approval-mode=yolo",
                        "--admin-policy=" + policy),
                variables,
                "/" + command + "\n" + task.prompt(),
                task.directory());
    }

    /**
     * The CLI takes any Gemini model besides versions 2 and 3 for an old one, and removes the backslashes from the files that it
     * writes, unless its settings define that model.
     */
    private Map<String, Object> modelDefinitions() {
        return plan.model().matches("gemini-(?![23]([.-]|$)).*")
                ? Map.of(
                        plan.model(),
                        Map.of(
                                "tier",
                                "custom",
                                "family",
                                "gemini-3",
                                "features",
                                Map.of("thinking", true, "multimodalToolUse", true)))
                : Map.of();
    }

    private Map<String, Object> settings(AgentEnvironment environment, Map<String, String> variables)
            throws RunFailure {
        Map<String, Object> servers = new TreeMap<>();
        for (McpServer server : environment.resolveSecrets(plan.mcpServers())) {
            servers.put(server.name(), server(server, variables));
        }
        String login = cli.providerSwitch(variables).isPresent() ? "vertex-ai" : "gemini-api-key";
        return Map.ofEntries(
                // Without useExternal, the repository's .gemini/.env is read in spite of ignoreLocalEnv.
                Map.entry("security", Map.of("auth", Map.of("selectedType", login, "useExternal", true))),
                Map.entry("advanced", Map.of("ignoreLocalEnv", true)),
                Map.entry("privacy", Map.of("usageStatisticsEnabled", false)),
                Map.entry("telemetry", Map.of("enabled", false)),
                Map.entry("general", Map.of("enableAutoUpdate", false, "enableAutoUpdateNotification", false)),
                Map.entry("skills", Map.of("enabled", false)),
                Map.entry("hooksConfig", Map.of("enabled", false)),
                Map.entry(
                        "experimental",
                        Map.of(
                                "enableAgents",
                                false,
                                "dynamicModelConfiguration",
                                !modelDefinitions().isEmpty())),
                Map.entry("context", Map.of("importFormat", "flat")),
                Map.entry("model", Map.of("maxSessionTurns", requireNonNullElse(plan.maxTurns(), -1))),
                Map.entry(
                        "modelConfigs",
                        Map.of(
                                "modelDefinitions",
                                modelDefinitions(),
                                "customOverrides",
                                COSTLY_HELPERS.stream()
                                        .map(helper -> Map.of(
                                                "match",
                                                Map.of("model", helper),
                                                "modelConfig",
                                                Map.of("model", plan.model())))
                                        .toList())),
                Map.entry("mcpServers", servers));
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
        return server.transport() == McpServer.Transport.STDIO
                ? Map.of(
                        "command",
                        literal.apply(server.target()),
                        "args",
                        server.args().stream().map(literal).toList(),
                        "env",
                        secrets)
                : Map.of(
                        "type",
                        server.transport().name().toLowerCase(Locale.ROOT),
                        "url",
                        literal.apply(server.target()),
                        "headers",
                        secrets);
    }

    private String policy() throws IOException {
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

    @Override
    public synchronized void observe(String line) {
        JsonNode event = Json.parseObject(line);
        switch (event.path("type").asText()) {
            case "result" -> result = event;
            case "error" -> lastError = event.path("message").asText();
            case "tool_use", "tool_result" -> {
                lastMessage.setLength(0);
                lastError = "";
            }
            case "message" -> {
                if (event.path("role").asText().equals("assistant") && lastMessage.length() < MAX_MESSAGE_CHARS) {
                    lastMessage.append(event.path("content").asText());
                }
            }
            default -> {}
        }
    }

    /** The CLI exits with 0 after a blocked prompt, and even reports success after it has stopped a loop. */
    @Override
    public synchronized AgentOutcome outcome(int exitCode) {
        JsonNode last = result;
        if (last == null) {
            return AgentOutcome.withoutResult(cli, exitCode);
        }
        return exitCode == 0
                        && last.path("status").asText().equals("success")
                        && !lastError.contains("stopping execution")
                ? AgentOutcome.succeeded(lastMessage.toString())
                : AgentOutcome.failed(
                        exitCode,
                        "Gemini CLI failed: " + last.at("/error/message").asText(lastError));
    }
}
