package dev.postern.agents.opencode;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.agents.session.CliSession;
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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** opencode in its non-interactive mode, {@code opencode run}. */
final class OpencodeRun implements CliRun {
    private static final List<String> SWITCHES = List.of(
            "OPENCODE_PURE",
            "OPENCODE_DISABLE_PROJECT_CONFIG",
            "OPENCODE_DISABLE_MODELS_FETCH",
            "OPENCODE_DISABLE_AUTOUPDATE",
            "OPENCODE_DISABLE_LSP_DOWNLOAD",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS",
            "OPENCODE_DISABLE_CLAUDE_CODE",
            "OPENCODE_DISABLE_EXTERNAL_SKILLS");

    private final AgentCli cli;
    private final RunContext context;
    private final CliPlan plan;
    private final OpencodeModel model;
    private final OpencodeSettings settings;
    private @Nullable CliSession session;

    /** A session stays in the directory in which it began. */
    private @Nullable Path directory;

    private volatile String sessionId = "";
    private volatile String stepText = "";
    private volatile String stepReason = "";
    private volatile @Nullable String error;
    private volatile boolean overflowed;

    OpencodeRun(AgentCli cli, RunContext context) {
        this.cli = cli;
        this.context = context;
        this.plan = context.plan();
        this.model = OpencodeModel.parse(plan.model());
        this.settings = new OpencodeSettings(plan, model);
    }

    @Override
    public AllowedModels allowedModels(Map<String, String> variables) {
        return AllowedModels.only(Pattern.quote(model.name()));
    }

    @Override
    public Invocation prepare(AgentTask task, AgentEnvironment environment) throws RunFailure, IOException {
        session = new CliSession(cli, task, environment, List.of("session"));
        directory = OpencodeFiles.isSafeToStartIn(task) ? task.directory() : Files.createTempDirectory("empty");
        // A given title saves the model call that would generate one.
        return startRound(session, directory, "--title=postern", task.prompt());
    }

    @Override
    public Invocation resume(int round, String feedback) throws RunFailure, IOException {
        stepText = "";
        stepReason = "";
        error = null;
        overflowed = false;
        Path clone = requireNonNull(session).task().directory();
        OpencodeFiles.setAside(
                session.environment(),
                requireNonNull(directory),
                clone,
                context.paths().root());
        // A plugin has the same user, variables and network as a shell, so it gives nothing to an agent that has one.
        if (!settings.hasShell() && OpencodeFiles.hasProjectFiles(directory)) {
            throw new RunFailure(
                    "opencode cannot be resumed, because it would run the plugins of the .opencode or opencode.json that the agent created; tell the agent not to create them, or choose another agent CLI");
        }
        return startRound(session, directory, "--session=" + sessionId, feedback);
    }

    private Invocation startRound(CliSession session, Path directory, String sessionFlag, String message)
            throws RunFailure, IOException {
        AgentTask task = session.task();
        AgentEnvironment environment = session.environment();
        Path programs = context.installationOf(cli);
        Path home = session.nextSettingsFolder();
        boolean startsOutside = !directory.equals(task.directory());
        String directoryNote = startsOutside
                ? "Your work is in " + task.directory()
                        + ", and you start outside it: use absolute paths, and give it to the shell as workdir.\n"
                : "";
        Path instructions = Files.writeString(home.resolve("briefing.md"), directoryNote + task.fullInstructions());
        String config = settings.toJson(instructions, environment, startsOutside);
        OpencodeFiles.preventPluginInstall(environment);

        Map<String, String> variables = new HashMap<>(environment.variables());
        Path configFile = Files.writeString(home.resolve("config.json"), config);
        Path database = Files.createDirectories(home.resolve("session")).resolve("opencode.db");
        variables.put("OPENCODE_CONFIG", configFile.toString());
        variables.put("OPENCODE_DB", database.toString());
        variables.put("PWD", directory.toString());
        // The folder also holds rg, which the CLI would otherwise download.
        variables.put("PATH", environment.path() + ":" + programs);
        SWITCHES.forEach(name -> variables.put(name, "1"));
        return new Invocation(
                List.of(
                        programs.resolve("opencode").toString(),
                        "run",
                        "--format=json",
                        "--auto",
                        sessionFlag,
                        "--model=" + plan.model(),
                        "--dir=" + directory),
                variables,
                message,
                directory);
    }

    @Override
    public void observe(String line) {
        JsonNode event = Json.parseObject(line);
        switch (event.path("type").asText()) {
            case "step_start" -> {
                sessionId = event.path("sessionID").asText();
                stepText = "";
                stepReason = "";
            }
            case "text" -> stepText = event.at("/part/text").asText();
            case "step_finish" -> stepReason = event.at("/part/reason").asText();
            case "error" -> observeError(event.path("error"));
            default -> {}
        }
    }

    /** After an overflow, the CLI compacts the conversation and goes on. */
    private void observeError(JsonNode reported) {
        if (reported.path("name").asText().equals("ContextOverflowError")) {
            overflowed = true;
            stepReason = "";
        } else {
            error = reported.at("/data/message").asText(reported.path("name").asText());
        }
    }

    /** The CLI exits with 0 when the model runs into its output limit, and with 1 after an overflow that it recovered from. */
    @Override
    public AgentOutcome outcome(int exitCode) {
        if (error != null || (overflowed && stepReason.isEmpty())) {
            return AgentOutcome.failed(
                    exitCode,
                    "opencode failed: "
                            + requireNonNullElse(error, "the conversation no longer fits the model's context window"));
        }
        if ((exitCode != 0 && !(overflowed && exitCode == 1)) || stepReason.isEmpty()) {
            return AgentOutcome.withoutResult(cli, exitCode);
        }
        return stepReason.equals("stop")
                ? AgentOutcome.succeeded(stepText)
                : AgentOutcome.failed("opencode stopped before the end: " + stepReason);
    }
}
