package dev.postern.agents.claude;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.session.CliSession;
import dev.postern.agents.session.TurnBudget;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.RunContext;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.plan.CliPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Claude Code in print mode. */
final class ClaudeCodeRun implements CliRun {
    /** The variables that name a model for one of its roles. */
    private static final Pattern MODEL_VARIABLE = Pattern.compile(
            "ANTHROPIC_(DEFAULT_[A-Z]+|SMALL_FAST)_MODEL|CLAUDE_CODE_((WORKFLOW_)?SUBAGENT|WEB_SEARCH)_MODEL");

    private final AgentCli cli;
    private final RunContext context;
    private final CliPlan plan;
    private final FileToolsOnly fileToolsOnly;
    private final TurnBudget turns;
    private final UUID sessionId = UUID.randomUUID();

    private @Nullable CliSession session;
    private @Nullable ClaudeCodeLauncher launcher;
    private volatile String lastReplyId = "";
    private volatile @Nullable JsonNode result;
    private volatile @Nullable String retriedFailure;

    ClaudeCodeRun(AgentCli cli, RunContext context, FileToolsOnly fileToolsOnly) {
        this.cli = cli;
        this.context = context;
        this.plan = context.plan();
        this.fileToolsOnly = fileToolsOnly;
        this.turns = new TurnBudget(plan.maxTurns());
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
        session = new CliSession(cli, task, environment, List.of("projects"));
        launcher = new ClaudeCodeLauncher(program(environment), plan, fileToolsOnly, task, environment);
        if (!plan.tools().shell()) {
            Invocation query = launcher.invocation(
                    environment.newSettingsFolder(cli.id()), List.of("--no-session-persistence"), "");
            FileToolsOnly.checkTools(
                    context.starter().start(query), launcher.tools().expected());
        }
        return startRound("--session-id=" + sessionId, task.prompt());
    }

    @Override
    public Invocation resume(int round, String feedback) throws RunFailure, IOException {
        result = null;
        retriedFailure = null;
        lastReplyId = "";
        return startRound("--resume=" + sessionId, feedback);
    }

    private Invocation startRound(String sessionFlag, String message) throws RunFailure, IOException {
        List<String> flags = new ArrayList<>(List.of(sessionFlag));
        turns.remaining().ifPresent(limit -> flags.add("--max-turns=" + limit));
        return requireNonNull(launcher).invocation(requireNonNull(session).nextSettingsFolder(), flags, message);
    }

    /** A copy on the Station's PATH takes precedence over the one in the agent image. */
    private Path program(AgentEnvironment environment) throws RunFailure {
        Optional<Path> own = environment.findProgram(plan.id());
        return own.isPresent() ? own.get() : context.installationOf(cli).resolve(plan.id());
    }

    @Override
    public void observe(String line) {
        JsonNode event = Json.parseObject(line);
        String type = event.path("type").asText();
        String subtype = event.path("subtype").asText();
        if (type.equals("assistant")) {
            retriedFailure = null;
            countTurn(event);
        }
        ClaudeCodeActivityReader.retryIn(event).ifPresent(failure -> retriedFailure = failure);
        if (type.equals("result")) {
            result = event;
        } else if (subtype.equals("init") && !plan.tools().shell()) {
            FileToolsOnly.toolProblem(event, requireNonNull(launcher).tools().expected())
                    .ifPresent(reason -> context.abort().accept(AgentOutcome.failed(reason)));
        } else if (subtype.equals("api_retry") && event.path("error_status").asInt() == 401) {
            // This happens only in a run without a gateway. The CLI would retry the same key for three minutes.
            context.abort()
                    .accept(AgentOutcome.failed(
                            "the model's provider rejected the key: HTTP 401; check that the key is valid"));
        }
    }

    /** The CLI prints one event for each block of a reply, and does not count the replies to a sub-agent. */
    private void countTurn(JsonNode event) {
        String replyId = event.at("/message/id").asText();
        if (!event.hasNonNull("parent_tool_use_id") && !replyId.equals(lastReplyId)) {
            lastReplyId = replyId;
            turns.countTurn();
        }
    }

    @Override
    public Optional<String> failureBeingRetried() {
        return Optional.ofNullable(retriedFailure);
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
        if (last.path("subtype").asText().equals("error_max_turns")) {
            return AgentOutcome.failed(exitCode, turns.exhaustedMessage());
        }
        String errors = last.path("errors").valueStream().map(JsonNode::asText).collect(joining("; "));
        return AgentOutcome.failed(exitCode, "Claude Code failed: " + (errors.isEmpty() ? text : errors));
    }
}
