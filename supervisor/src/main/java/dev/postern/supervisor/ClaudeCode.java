package dev.postern.supervisor;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.plan.McpServer;
import dev.postern.protocol.plan.ModelCli;
import dev.postern.supervisor.process.AgentEnvironment;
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
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Claude Code in print mode. */
final class ClaudeCode implements AgentCli {
    /** The CLI offers a schema to the model as this tool. */
    private static final String RESULT_TOOL = "StructuredOutput";

    /** The variables that name a model for one of its roles. */
    private static final Pattern NAMES_A_MODEL =
            Pattern.compile("ANTHROPIC_(DEFAULT_[A-Z]+|SMALL_FAST)_MODEL|CLAUDE_CODE_SUBAGENT_MODEL");

    private static final Map<String, String> VARIABLES = Map.of(
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
            "1",
            "DISABLE_AUTOUPDATER",
            "1",
            // It would call a newer model than the one that the recipe names and the gateway allows.
            "CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP",
            "1");

    private final ModelCli plan;
    private final CliInstallation installation;
    private final FileToolsOnly confinement;
    private final Consumer<AgentOutcome> giveUp;
    private volatile @Nullable JsonNode result;

    ClaudeCode(ModelCli plan, CliInstallation installation, FileToolsOnly confinement, Consumer<AgentOutcome> giveUp) {
        this.plan = plan;
        this.installation = installation;
        this.confinement = confinement;
        this.giveUp = giveUp;
    }

    /** Its helpers run on Haiku. */
    @Override
    public String models(Map<String, String> variables) {
        Stream<String> named = variables.entrySet().stream()
                .filter(variable -> NAMES_A_MODEL.matcher(variable.getKey()).matches())
                .map(Map.Entry::getValue);
        return Stream.concat(Stream.of(plan.model(), "haiku"), named)
                .map(ClaudeCode::idsOf)
                .collect(joining("|"));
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
    public Invocation prepare(Task task, AgentEnvironment environment) throws RunFailure, IOException {
        // The CLI takes only the schema of an object, and only in its own draft.
        ObjectNode schema = task.schema() instanceof ObjectNode whole
                        && whole.path("type").asText().equals("object")
                ? whole.deepCopy().without("$schema")
                : null;
        Path briefing = Files.writeString(
                Files.createTempFile("briefing", ".md"), schema == null ? task.briefingWithSchema() : task.briefing());
        List<String> command = new ArrayList<>(List.of(program(environment).toString(), "--print", "--verbose"));
        command.addAll(List.of("--input-format=stream-json", "--output-format=stream-json", "--model=" + plan.model()));
        // Left alone, the CLI would run the clone's hooks and MCP servers, and let its settings redirect the key.
        command.addAll(
                List.of("--setting-sources=user", "--strict-mcp-config", "--append-system-prompt-file=" + briefing));
        if (plan.maxTurns() != null) {
            command.add("--max-turns=" + plan.maxTurns());
        }
        command.addAll(permissions());
        if (schema != null) {
            command.add("--json-schema=" + schema);
        }
        if (!plan.mcpServers().isEmpty()) {
            command.add("--mcp-config=" + mcpConfig(environment.withSecrets(plan.mcpServers())));
        }
        command.addAll(plan.shell() ? List.of() : confinement.flags());
        Map<String, String> variables = new HashMap<>(
                plan.shell() ? environment.variables() : FileToolsOnly.environment(environment.variables()));
        variables.putAll(VARIABLES);
        Invocation invocation = new Invocation(command, variables, verbatim(task.prompt()), task.directory());
        if (!plan.shell()) {
            FileToolsOnly.checkTools(invocation, toolsAndResult());
        }
        return invocation;
    }

    /** The Station's own, or ours. */
    private Path program(AgentEnvironment environment) throws RunFailure {
        Optional<Path> own = environment.find(plan.id());
        return own.isPresent() ? own.get() : installation.of(plan.kind()).resolve(plan.id());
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
        plan.disallowedTools().forEach(rule -> flags.add("--disallowedTools=" + rule));
        if (plan.bypass()) {
            flags.add("--permission-mode=bypassPermissions");
            return flags;
        }
        plan.allowedTools().forEach(rule -> flags.add("--allowedTools=" + rule));
        flags.add("--permission-mode=dontAsk");
        // A rule only spares a tool the question, and some tools never ask, so the others are taken away.
        flags.add("--tools=" + tools().collect(joining(",")));
        return flags;
    }

    private Stream<String> tools() {
        return plan.allowedTools().stream()
                .filter(rule -> !rule.startsWith("mcp__"))
                .flatMap(ClaudeCode::toolsOf)
                .distinct();
    }

    private Set<String> toolsAndResult() {
        return Stream.concat(tools(), Stream.of(RESULT_TOOL)).collect(toSet());
    }

    /** A path rule for Edit is also the only way to allow Write on that path. */
    private static Stream<String> toolsOf(String rule) {
        return rule.startsWith("Edit(") ? Stream.of("Edit", "Write") : Stream.of(rule.split("\\(", 2)[0]);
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
        if (event.path("type").asText().equals("result")) {
            result = event;
        } else if (!plan.shell() && event.path("subtype").asText().equals("init")) {
            FileToolsOnly.objection(event, toolsAndResult())
                    .ifPresent(reason -> giveUp.accept(AgentOutcome.failed(1, reason)));
        } else if (event.path("subtype").asText().equals("api_retry")
                && event.path("error_status").asInt() == 401) {
            // Only without a gateway does the CLI see this, and it would try the same key for three minutes.
            giveUp.accept(AgentOutcome.failed(1, "the model's provider rejected the key: HTTP 401"));
        }
    }

    /** The exit code and the subtype can both claim success for a run that failed; {@code is_error} does not. */
    @Override
    public AgentOutcome judge(int exitCode) {
        JsonNode last = result;
        if (last == null) {
            return AgentOutcome.withoutResult(plan.kind(), exitCode);
        }
        String text = last.path("result").asText("");
        if (exitCode == 0 && !last.path("is_error").asBoolean(true)) {
            return AgentOutcome.succeeded(text).withResult(last.path("structured_output"));
        }
        String errors = last.path("errors").valueStream().map(JsonNode::asText).collect(joining("; "));
        return AgentOutcome.failed(exitCode, "Claude Code failed: " + (errors.isEmpty() ? text : errors));
    }

    @Override
    public @Nullable Double costUsd() {
        JsonNode last = result;
        return last != null && last.path("total_cost_usd").isNumber()
                ? last.path("total_cost_usd").asDouble()
                : null;
    }
}
