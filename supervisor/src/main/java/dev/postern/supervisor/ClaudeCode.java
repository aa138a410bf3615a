package dev.postern.supervisor;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Json;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Claude Code in print mode. */
final class ClaudeCode implements AgentCli {
    private static final List<String> DEFAULT_TOOLS =
            List.of("Read", "Glob", "Grep", "Edit", "Write", "NotebookEdit", "Bash");

    private static final Map<String, String> VARIABLES = Map.of(
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1",
            "DISABLE_AUTOUPDATER", "1");

    private final AgentPlan.Claude plan;
    private final PodPaths paths;
    private final FileToolsOnly confinement;
    private final Optional<Report> report;
    private final Consumer<Ending> giveUp;
    private volatile @Nullable JsonNode result;

    ClaudeCode(AgentPlan.Claude plan, PodPaths paths, Predicate<Path> isWritable, Consumer<Ending> giveUp) {
        this.confinement = new FileToolsOnly(paths.rules(), isWritable);
        this.report = Optional.ofNullable(plan.reportIn()).map(Report::new);
        this.plan = plan;
        this.paths = paths;
        this.giveUp = giveUp;
    }

    @Override
    public String name() {
        return "claude";
    }

    @Override
    public Invocation prepare(Task task, AgentEnvironment environment) throws RunFailure, IOException {
        if (!hasLogin(environment.variables())) {
            throw RunFailure.missingKey(String.join(" or ", AgentPlan.Claude.OWN_KEYS));
        }
        Path briefing = Files.writeString(Files.createTempFile("briefing", ".md"), task.briefing());
        List<String> command = new ArrayList<>(List.of(program(environment).toString(), "--print", "--verbose"));
        command.addAll(List.of("--input-format=stream-json", "--output-format=stream-json", "--model=" + plan.model()));
        // Left alone, the CLI would run the clone's hooks and MCP servers, and let its settings redirect the key.
        command.addAll(
                List.of("--setting-sources=user", "--strict-mcp-config", "--append-system-prompt-file=" + briefing));
        if (plan.maxTurns() != null) {
            command.add("--max-turns=" + plan.maxTurns());
        }
        command.addAll(permissions());
        report.ifPresent(asked -> command.add("--json-schema=" + asked.schema()));
        command.addAll(plan.shell() ? List.of() : confinement.flags());
        Map<String, String> variables = new HashMap<>(
                plan.shell() ? environment.variables() : FileToolsOnly.environment(environment.variables()));
        variables.putAll(VARIABLES);
        Invocation invocation = new Invocation(command, variables, verbatim(task.prompt()));
        if (!plan.shell()) {
            FileToolsOnly.checkTools(invocation, task.directory(), toolsAndReport());
        }
        return invocation;
    }

    /** Whether these variables give the CLI a way to its model. */
    static boolean hasLogin(Map<String, String> variables) {
        return variables.keySet().stream()
                .anyMatch(name -> AgentPlan.Claude.OWN_KEYS.contains(name)
                        || name.matches("ANTHROPIC_AUTH_TOKEN|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY)"));
    }

    /** The Station's own, or the one that init staged, or that of the agent image. */
    private Path program(AgentEnvironment environment) {
        Path staged = paths.stage().resolve("cli/claude");
        return environment
                .find("claude")
                .orElse(Files.exists(staged) ? staged : paths.installation().resolve("cli/claude"));
    }

    private List<String> permissions() {
        List<String> flags = new ArrayList<>(List.of("--permission-prompts=none"));
        plan.disallowedTools().forEach(rule -> flags.add("--disallowedTools=" + rule));
        if (plan.bypass()) {
            flags.add("--permission-mode=bypassPermissions");
            return flags;
        }
        allowed().forEach(rule -> flags.add("--allowedTools=" + rule));
        flags.add("--permission-mode=dontAsk");
        // A rule only spares a tool the question, and some tools never ask, so the others are taken away.
        flags.add("--tools=" + tools().collect(joining(",")));
        return flags;
    }

    private List<String> allowed() {
        return !plan.allowedTools().isEmpty()
                ? plan.allowedTools()
                : plan.shell() ? DEFAULT_TOOLS : AgentPlan.Claude.FILE_TOOLS;
    }

    private Stream<String> tools() {
        return allowed().stream().flatMap(ClaudeCode::toolsOf).distinct();
    }

    private Set<String> toolsAndReport() {
        return Stream.concat(tools(), Stream.of(Report.TOOL)).collect(toSet());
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
    public void observe(JsonNode event) {
        if (event.path("type").asText().equals("result")) {
            result = event;
        } else if (!plan.shell() && event.path("subtype").asText().equals("init")) {
            FileToolsOnly.objection(event, toolsAndReport())
                    .ifPresent(reason -> giveUp.accept(Ending.failed(1, reason)));
        } else if (event.path("subtype").asText().equals("api_retry")
                && event.path("error_status").asInt() == 401) {
            // The CLI would try the same key for three minutes.
            giveUp.accept(Ending.failed(1, "the model's provider rejected the key: HTTP 401"));
        }
    }

    /** The exit code and the subtype can both claim success for a run that failed; {@code is_error} does not. */
    @Override
    public Ending judge(int exitCode) {
        JsonNode last = result;
        if (last == null) {
            return Ending.failed(exitCode, "Claude Code exited with code " + exitCode + " and no result");
        }
        String text = last.path("result").asText("");
        if (exitCode == 0 && !last.path("is_error").asBoolean(true)) {
            return report.map(asked -> asked.judge(last.path("structured_output")))
                    .orElse(Ending.succeeded(text));
        }
        String errors = last.path("errors").valueStream().map(JsonNode::asText).collect(joining("; "));
        return Ending.failed(exitCode, "Claude Code failed: " + (errors.isEmpty() ? text : errors));
    }
}
