package dev.postern.agents.codex;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.session.CliSession;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Guidance;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.RunContext;
import dev.postern.agents.spi.Toml;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.model.ModelApi;
import dev.postern.protocol.model.ModelTimeout;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.McpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Codex in its non-interactive mode, {@code codex exec}. */
final class CodexRun implements CliRun {
    /** Each of these would contact OpenAI, download something, or run what a repository supplies. */
    private static final List<String> FEATURES_OFF = List.of(
            "apps",
            "plugins",
            "remote_plugin",
            "tool_suggest",
            "hooks",
            "goals",
            "image_generation",
            "enable_request_compression",
            "api_key_model_discovery",
            "unbounded_connection_retries",
            "skill_mcp_dependency_install",
            "daemon_auto_start",
            "shell_snapshot");

    private static final Map<String, Boolean> OFF = Map.of("enabled", false);

    private static final Pattern SKILL_MENTION = Pattern.compile("\\$([\\w:-]+)");

    private final AgentCli cli;
    private final RunContext context;
    private final CliPlan plan;
    private @Nullable CliSession session;
    private volatile String threadId = "";
    private volatile String lastMessage = "";
    private volatile @Nullable JsonNode turnEnd;

    CodexRun(AgentCli cli, RunContext context) {
        this.cli = cli;
        this.context = context;
        this.plan = context.plan();
    }

    @Override
    public AllowedModels allowedModels(Map<String, String> variables) {
        return AllowedModels.only(Pattern.quote(plan.model()));
    }

    @Override
    public Invocation prepare(AgentTask task, AgentEnvironment environment) throws RunFailure, IOException {
        session = new CliSession(cli, task, environment, List.of("sessions"));
        return startRound(session, List.of(), task.prompt());
    }

    @Override
    public Invocation resume(int round, String feedback) throws RunFailure, IOException {
        lastMessage = "";
        turnEnd = null;
        return startRound(requireNonNull(session), List.of("resume", "--", threadId), feedback);
    }

    private Invocation startRound(CliSession session, List<String> subcommand, String message)
            throws RunFailure, IOException {
        Path home = session.nextSettingsFolder();
        Files.writeString(
                home.resolve("config.toml"), Toml.write(config(session.task(), session.environment(), message)));
        List<String> command = new ArrayList<>(List.of(
                context.installationOf(cli).resolve("bin/codex").toString(),
                "exec",
                "--json",
                "--strict-config",
                "--skip-git-repo-check",
                "--model=" + plan.model()));
        command.addAll(subcommand);
        command.add("-");
        return new Invocation(
                command,
                session.environment()
                        .with(Map.of("CODEX_HOME", home.toString()))
                        .variables(),
                message,
                session.task().directory());
    }

    private Map<String, Object> config(AgentTask task, AgentEnvironment environment, String message) throws RunFailure {
        Map<String, Object> servers = new TreeMap<>();
        for (McpServer server : environment.resolveSecrets(plan.mcpServers())) {
            servers.put(server.name(), mcpServer(server));
        }
        return Map.ofEntries(
                Map.entry("developer_instructions", task.fullInstructions()),
                Map.entry("model_provider", "postern"),
                Map.entry("model_providers", Map.of("postern", provider(environment))),
                Map.entry("approval_policy", "never"),
                // For some models, the CLI would otherwise choose a tier that costs twice as much.
                Map.entry("service_tier", "default"),
                // The pod is the sandbox. Codex's own sandbox blocks commits, and the CLI still exits with 0.
                Map.entry("sandbox_mode", "danger-full-access"),
                Map.entry("web_search", plan.tools().allowed().contains("WebSearch") ? "live" : "disabled"),
                // A trusted project's own settings, hooks and MCP servers would apply.
                Map.entry("projects", Map.of(task.directory().toString(), Map.of("trust_level", "untrusted"))),
                Map.entry("project_doc_max_bytes", 0),
                // A login shell would lose the Station's PATH.
                Map.entry("allow_login_shell", false),
                Map.entry("check_for_update_on_startup", false),
                Map.entry("analytics", OFF),
                Map.entry("feedback", OFF),
                Map.entry("agents", OFF),
                Map.entry(
                        "skills",
                        Map.of("include_instructions", false, "bundled", OFF, "config", disabledSkills(task, message))),
                Map.entry("features", FEATURES_OFF.stream().collect(Collectors.toMap(feature -> feature, _ -> false))),
                Map.entry("mcp_servers", servers));
    }

    private static Map<String, Object> provider(AgentEnvironment environment) {
        String baseUrl = requireNonNull(environment.variables().get(ModelApi.OPENAI.baseUrlVariable()));
        return Map.ofEntries(
                Map.entry("name", "postern"),
                Map.entry("base_url", baseUrl),
                Map.entry("env_key", ModelApi.OPENAI.standardKeyVariable()),
                Map.entry("wire_api", "responses"),
                Map.entry("supports_websockets", false),
                Map.entry("stream_idle_timeout_ms", ModelTimeout.CLI.duration().toMillis()));
    }

    /** Unless it is required, Codex goes on without a server that is slow or broken. */
    private static Map<String, Object> mcpServer(McpServer server) {
        return server.isRemote()
                ? Map.of("url", server.target(), "http_headers", server.secrets(), "required", true)
                : Map.of("command", server.target(), "args", server.args(), "env", server.secrets(), "required", true);
    }

    /** The CLI attaches the clone's skill for each {@code $name} in a message, and can disable skills only one by one. */
    private static List<Map<String, Object>> disabledSkills(AgentTask task, String message) {
        return Stream.concat(
                        task.guidance().skills().stream().map(Guidance.Skill::name),
                        SKILL_MENTION.matcher(message).results().map(mention -> mention.group(1)))
                .distinct()
                .map(name -> Map.<String, Object>of("name", name, "enabled", false))
                .toList();
    }

    @Override
    public void observe(String line) {
        JsonNode event = Json.parseObject(line);
        if (event.path("type").asText().matches("turn\\.(completed|failed)")) {
            turnEnd = event;
        } else if (event.path("type").asText().equals("thread.started")) {
            threadId = event.path("thread_id").asText();
        } else if (event.at("/item/type").asText().equals("agent_message")) {
            lastMessage = event.at("/item/text").asText();
        }
    }

    @Override
    public AgentOutcome outcome(int exitCode) {
        JsonNode last = turnEnd;
        if (last != null && last.path("type").asText().equals("turn.failed")) {
            return AgentOutcome.failed(
                    exitCode, "Codex failed: " + last.at("/error/message").asText());
        }
        return last == null || exitCode != 0
                ? AgentOutcome.withoutResult(cli, exitCode)
                : AgentOutcome.succeeded(lastMessage);
    }
}
