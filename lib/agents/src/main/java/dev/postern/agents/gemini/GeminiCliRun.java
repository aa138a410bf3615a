package dev.postern.agents.gemini;

import static java.util.Objects.requireNonNull;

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
import dev.postern.agents.spi.Toml;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.model.ModelTimeout;
import dev.postern.protocol.plan.CliPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gemini CLI in headless mode. */
final class GeminiCliRun implements CliRun {
    /** The CLI has no setting that turns this rule off. */
    private static final String SHELL_NOTE =
            "A shell command is denied by policy if it repeats a script's path or a URL from an earlier command's output. Spell the path in another way, for example with a glob, and run it again.\n\n";

    /**
     * The CLI would load each GEMINI.md itself, and follow its links out of the clone and its imports into .git. No
     * setting stops that, so this script fails the one check with which the CLI looks for such a file.
     */
    private static final String HIDE_GEMINI_MD = """
            const fs = require("node:fs");
            const access = fs.promises.access;
            fs.promises.access = (path, mode) =>
              mode === fs.constants.R_OK && String(path).endsWith("/GEMINI.md") ? access("") : access(path, mode);
            """;

    private static final int MAX_MESSAGE_CHARS = 1 << 20;

    private final AgentCli cli;
    private final RunContext context;
    private final CliPlan plan;
    private final StringBuilder lastMessage = new StringBuilder();
    private final GeminiCliSettings settings;
    private final TurnBudget turns;
    private final UUID sessionId = UUID.randomUUID();
    private @Nullable CliSession session;
    private boolean awaitsReply = true;
    private @Nullable JsonNode result;
    private String lastError = "";

    GeminiCliRun(AgentCli cli, RunContext context) {
        this.cli = cli;
        this.context = context;
        this.plan = context.plan();
        this.settings = new GeminiCliSettings(cli, plan, "instructions-" + UUID.randomUUID() + "/GUIDANCE.md");
        this.turns = new TurnBudget(plan.maxTurns());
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
        session = new CliSession(cli, task, environment, List.of(".gemini/tmp", ".gemini/projects.json"));
        return startRound(session, "--session-id=" + sessionId, task.prompt());
    }

    @Override
    public synchronized Invocation resume(int round, String feedback) throws RunFailure, IOException {
        result = null;
        lastError = "";
        lastMessage.setLength(0);
        awaitsReply = true;
        return startRound(requireNonNull(session), "--resume=" + sessionId, feedback);
    }

    private Invocation startRound(CliSession session, String sessionFlag, String message)
            throws RunFailure, IOException {
        AgentTask task = session.task();
        Path program = context.installationOf(cli);
        Path home = session.nextSettingsFolder();
        Map<String, String> variables = variables(session.environment(), home);

        Path folder = home.resolve(".gemini");
        Path instructions = folder.resolve(settings.instructionsFile());
        Files.createDirectories(requireNonNull(instructions.getParent()));
        Files.writeString(instructions, SHELL_NOTE + task.fullInstructions());
        Files.writeString(
                folder.resolve("settings.json"), Json.write(settings.general(session, turns.remaining(), variables)));
        Path policy = Files.writeString(home.resolve("policy.toml"), settings.policy());
        return new Invocation(
                List.of(
                        program.resolve("bin/node").toString(),
                        // This Node was not built for the Station's image, or for the settings of its OpenSSL.
                        "--openssl-config=/dev/null",
                        "--require=" + Files.writeString(home.resolve("preload.cjs"), HIDE_GEMINI_MD),
                        program.resolve("bundle/gemini.js").toString(),
                        "--output-format=stream-json",
                        "--model=" + plan.model(),
                        sessionFlag,
                        "--skip-trust",
                        "--approval-mode=yolo",
                        "--admin-policy=" + policy),
                variables,
                "/" + writeTaskCommand(folder) + "\n" + message,
                task.directory());
    }

    private static Map<String, String> variables(AgentEnvironment environment, Path home) {
        Map<String, String> variables = new HashMap<>(environment.variables());
        variables.putAll(Map.of("GEMINI_CLI_HOME", home.toString(), "GEMINI_CLI_NO_RELAUNCH", "true", "NO_COLOR", "1"));
        // This also raises the limit on silence in the body. By default, the CLI would wait only a minute.
        variables.put(
                "GEMINI_API_HEADERS_TIMEOUT_MS",
                Long.toString(ModelTimeout.CLI.duration().toMillis()));
        // With this the repository's hooks and MCP servers would run. --skip-trust is read too late for them.
        variables.remove("GEMINI_CLI_TRUST_WORKSPACE");
        return variables;
    }

    /**
     * In a plain prompt, {@code /name} runs a command and {@code @path} attaches a file. The arguments of a custom command
     * stay text, so the prompt is passed to one. This returns its name, which no repository can guess.
     */
    private static String writeTaskCommand(Path folder) throws IOException {
        String name = "task-" + UUID.randomUUID();
        Path commands = Files.createDirectories(folder.resolve("commands"));
        Files.writeString(commands.resolve(name + ".toml"), Toml.write(Map.of("prompt", "Your task follows its id.")));
        return name;
    }

    @Override
    public synchronized void observe(String line) {
        JsonNode event = Json.parseObject(line);
        countTurn(event);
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

    /** A turn begins with the model's first output after the prompt, or after the results of its tool calls. */
    private void countTurn(JsonNode event) {
        String type = event.path("type").asText();
        if (type.equals("tool_result")) {
            awaitsReply = true;
        } else if (awaitsReply
                && (type.equals("tool_use") || event.path("role").asText().equals("assistant"))) {
            awaitsReply = false;
            turns.countTurn();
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
