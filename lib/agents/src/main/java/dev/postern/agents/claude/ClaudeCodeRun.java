package dev.postern.agents.claude;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.RunContext;
import dev.postern.agents.spi.ToolLists;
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
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Claude Code in print mode. */
final class ClaudeCodeRun implements CliRun {
    /** The CLI offers a schema to the model as this tool. */
    private static final String RESULT_TOOL = "StructuredOutput";

    /** The variables that name a model for one of its roles. */
    private static final Pattern MODEL_VARIABLE = Pattern.compile(
            "ANTHROPIC_(DEFAULT_[A-Z]+|SMALL_FAST)_MODEL|CLAUDE_CODE_((WORKFLOW_)?SUBAGENT|WEB_SEARCH)_MODEL");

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

    /** At the end of its turn, the CLI kills a command that it has moved to the background, and still reports success. */
    private static final Map<String, String> SHELL_DEFAULTS = Map.of(
            "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS",
            "1",
            "BASH_DEFAULT_TIMEOUT_MS",
            "600000",
            "BASH_MAX_TIMEOUT_MS",
            "3600000");

    private final AgentCli cli;
    private final RunContext context;
    private final CliPlan plan;
    private final FileToolsOnly confinement;

    private volatile @Nullable JsonNode result;
    private volatile @Nullable String retried;

    ClaudeCodeRun(AgentCli cli, RunContext context, FileToolsOnly confinement) {
        this.cli = cli;
        this.context = context;
        this.plan = context.plan();
        this.confinement = confinement;
    }

    /** The CLI uses Haiku for its own small tasks. */
    @Override
    public AllowedModels allowedModels(Map<String, String> variables) {
        Stream<String> named = variables.entrySet().stream()
                .filter(variable -> MODEL_VARIABLE.matcher(variable.getKey()).matches())
                .map(Map.Entry::getValue);
        String helpers = Stream.concat(
                        Stream.concat(Stream.of("haiku"), named).map(ClaudeCodeRun::idsOf), fallbacksOf(plan.model()))
                .collect(joining("|"));
        return new AllowedModels(idsOf(plan.model()), helpers);
    }

    /** A request that a model's safety classifier flags is repeated on an earlier model, by the CLI or by the provider. */
    private static Stream<String> fallbacksOf(String model) {
        String id = model.toLowerCase(Locale.ROOT);
        return Stream.of(
                        id.matches(".*(opus|fable|mythos).*") ? "claude-opus-(4-8|[5-9][\\w.-]*)" : "",
                        id.contains("fable") ? "claude-fable-[\\w.-]+" : "",
                        id.matches(".*sonnet-[5-9].*") ? "claude-sonnet-[5-9][\\w.-]*" : "")
                .filter(ids -> !ids.isEmpty());
    }

    /** The CLI turns an alias into the newest of its family, and leaves out a suffix that asks for the long context. */
    private static String idsOf(String model) {
        String id = model.replaceFirst("(?i)\\[\\w+]$", "");
        return switch (id.toLowerCase(Locale.ROOT)) {
            case "default", "best", "opusplan" -> "claude-[\\w.-]+";
            case String family
            when family.matches("[a-z]+") -> Pattern.quote(id) + "|claude-([\\d-]+-)?" + family + "-[\\w.-]+";
            default -> Pattern.quote(id);
        };
    }

    @Override
    public Invocation prepare(AgentTask task, AgentEnvironment environment) throws RunFailure, IOException {
        // The CLI accepts only the schema of an object, and only in its own version of JSON Schema.
        ObjectNode schema = task.schema() instanceof ObjectNode whole
                        && whole.path("type").asText().equals("object")
                ? whole.deepCopy().without("$schema")
                : null;
        Path instructions = Files.writeString(
                Files.createTempFile("briefing", ".md"),
                schema == null ? task.instructionsWithSchema() : task.instructions());
        List<String> command = new ArrayList<>(List.of(program(environment).toString(), "--print", "--verbose"));
        command.addAll(List.of("--input-format=stream-json", "--output-format=stream-json", "--model=" + plan.model()));
        // By default the CLI would run the clone's hooks and MCP servers, and let its settings redirect the key.
        command.addAll(List.of(
                "--setting-sources=user", "--strict-mcp-config", "--append-system-prompt-file=" + instructions));
        if (plan.maxTurns() != null) {
            command.add("--max-turns=" + plan.maxTurns());
        }
        command.addAll(permissions());
        if (schema != null) {
            command.add("--json-schema=" + schema);
        }
        if (!plan.mcpServers().isEmpty()) {
            command.add("--mcp-config=" + mcpConfig(environment.resolveSecrets(plan.mcpServers())));
        }
        // WebFetch would first ask Anthropic about each host, which a closed network does not let it.
        command.addAll(
                plan.tools().shell() ? List.of("--settings={\"skipWebFetchPreflight\":true}") : confinement.flags());
        Map<String, String> variables = new HashMap<>(
                plan.tools().shell()
                        ? environment.variables()
                        : FileToolsOnly.neededVariables(environment.variables()));
        variables.putAll(VARIABLES);
        if (plan.tools().shell()) {
            SHELL_DEFAULTS.forEach(variables::putIfAbsent);
        }
        Invocation invocation = new Invocation(command, variables, verbatim(task.prompt()), task.directory());
        if (!plan.tools().shell()) {
            FileToolsOnly.checkTools(invocation, toolsAndResult());
        }
        return invocation;
    }

    /** A copy on the Station's PATH takes precedence over the one in the agent image. */
    private Path program(AgentEnvironment environment) throws RunFailure {
        Optional<Path> own = environment.findProgram(plan.id());
        return own.isPresent() ? own.get() : context.installationOf(cli).resolve(plan.id());
    }

    private static Path mcpConfig(List<McpServer> servers) throws IOException {
        Map<String, Object> config = new TreeMap<>();
        for (McpServer server : servers) {
            config.put(
                    server.name(),
                    server.transport() == McpServer.Transport.STDIO
                            ? Map.of("command", server.target(), "args", server.args(), "env", server.secrets())
                            : Map.of(
                                    "type",
                                    server.transport().name().toLowerCase(Locale.ROOT),
                                    "url",
                                    server.target(),
                                    "headers",
                                    server.secrets()));
        }
        return Files.writeString(Files.createTempFile("mcp", ".json"), Json.write(Map.of("mcpServers", config)));
    }

    private List<String> permissions() {
        List<String> flags = new ArrayList<>(List.of("--permission-prompts=none"));
        plan.tools().disallowed().forEach(rule -> flags.add("--disallowedTools=" + rule));
        if (plan.tools().bypassPermissions()) {
            flags.add("--permission-mode=bypassPermissions");
            return flags;
        }
        plan.tools().allowed().forEach(rule -> flags.add("--allowedTools=" + rule));
        flags.add("--permission-mode=dontAsk");
        // A rule only skips the permission prompt, and some tools never prompt, so every other tool is removed.
        flags.add("--tools=" + tools().collect(joining(",")));
        return flags;
    }

    private Stream<String> tools() {
        return plan.tools().allowed().stream()
                .filter(rule -> !rule.startsWith(ToolLists.MCP_PREFIX))
                .flatMap(ClaudeCodeRun::toolsOf)
                .distinct();
    }

    private Set<String> toolsAndResult() {
        return Stream.concat(tools(), Stream.of(RESULT_TOOL)).collect(toSet());
    }

    /** A path rule for Edit is also the only way to allow Write on that path. */
    private static Stream<String> toolsOf(String rule) {
        return rule.startsWith("Edit(") ? Stream.of("Edit", "Write") : Stream.of(ToolLists.toolOf(rule));
    }

    /** {@code client_composed} stops the CLI from running a leading {@code /command} and from attaching {@code @path}. */
    private static String verbatim(String prompt) {
        return Json.write(Map.of(
                        "type", "user", "client_composed", true, "message", Map.of("role", "user", "content", prompt)))
                + "\n";
    }

    @Override
    public void observe(String line) {
        JsonNode event = Json.parseObject(line);
        if (event.path("type").asText().equals("assistant")) {
            retried = null;
        }
        ClaudeCodeActivityReader.retryIn(event).ifPresent(failure -> retried = failure);
        if (event.path("type").asText().equals("result")) {
            result = event;
        } else if (!plan.tools().shell() && event.path("subtype").asText().equals("init")) {
            FileToolsOnly.toolProblem(event, toolsAndResult())
                    .ifPresent(reason -> context.abort().accept(AgentOutcome.failed(reason)));
        } else if (event.path("subtype").asText().equals("api_retry")
                && event.path("error_status").asInt() == 401) {
            // This happens only in a run without a gateway. The CLI would retry the same key for three minutes.
            context.abort()
                    .accept(AgentOutcome.failed(
                            "the model's provider rejected the key: HTTP 401; check that the key is valid"));
        }
    }

    @Override
    public Optional<String> failureBeingRetried() {
        return Optional.ofNullable(retried);
    }

    /** The exit code and the subtype can both claim success for a run that failed; {@code is_error} does not. */
    @Override
    public AgentOutcome outcome(int exitCode) {
        JsonNode last = result;
        if (last == null) {
            return AgentOutcome.withoutResult(cli, exitCode);
        }
        String text = last.path("result").asText("");
        if (exitCode == 0 && !last.path("is_error").asBoolean(true)) {
            return AgentOutcome.succeeded(text).withResult(last.path("structured_output"));
        }
        String errors = last.path("errors").valueStream().map(JsonNode::asText).collect(joining("; "));
        return AgentOutcome.failed(exitCode, "Claude Code failed: " + (errors.isEmpty() ? text : errors));
    }
}
