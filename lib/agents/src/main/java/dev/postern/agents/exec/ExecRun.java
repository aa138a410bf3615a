package dev.postern.agents.exec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.RunContext;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.plan.OutputPlan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The command gets the prompt as its last argument. Its exit code is the outcome, and its last line is the result. */
final class ExecRun implements CliRun {
    private static final String ROUND_VARIABLE = "AGENT_ROUND";
    private static final String FEEDBACK_VARIABLE = "AGENT_FEEDBACK";

    private static final String SUMMARY_VARIABLE = "AGENT_SUMMARY";

    private final Path summaryFile =
            Path.of(System.getProperty("java.io.tmpdir"), "summary-" + UUID.randomUUID() + ".md");
    private final List<String> recipeCommand;
    private final boolean needsResult;
    private @Nullable Invocation firstRound;
    private volatile String lastLine = "";

    ExecRun(RunContext context) {
        this.recipeCommand = context.plan().command();
        this.needsResult = context.output().schema() != null || context.output().format() == OutputPlan.Format.JSON;
    }

    @Override
    public AllowedModels allowedModels(Map<String, String> variables) {
        return AllowedModels.only("");
    }

    @Override
    public Invocation prepare(AgentTask task, AgentEnvironment environment) throws RunFailure {
        List<String> command = new ArrayList<>(recipeCommand);
        String program = command.getFirst();
        Path found = program.contains("/")
                ? task.directory().resolve(program)
                : environment
                        .findProgram(program)
                        .orElseThrow(
                                () -> new RunFailure(
                                        "the command " + program
                                                + " is not on the Station's PATH: install it in the Station's image, or give its full path"));
        command.set(0, found.toString());
        command.add(task.prompt());
        firstRound = new Invocation(
                command,
                environment
                        .with(Map.of(ROUND_VARIABLE, "1", SUMMARY_VARIABLE, summaryFile.toString()))
                        .variables(),
                "",
                task.directory());
        return firstRound;
    }

    @Override
    public Invocation resume(int round, String feedback) throws IOException {
        lastLine = "";
        Invocation first = requireNonNull(firstRound);
        Path file = Files.write(Files.createTempFile("feedback", ".txt"), feedback.getBytes(UTF_8));
        Map<String, String> variables = new HashMap<>(first.variables());
        variables.putAll(Map.of(ROUND_VARIABLE, Integer.toString(round), FEEDBACK_VARIABLE, file.toString()));
        return new Invocation(first.command(), variables, "", first.directory());
    }

    @Override
    public void observe(String line) {
        if (needsResult && !line.isBlank()) {
            lastLine = line;
        }
    }

    @Override
    public AgentOutcome outcome(int exitCode) {
        return exitCode == 0
                ? AgentOutcome.succeeded(summary()).withResult(Json.parseTree(lastLine))
                : AgentOutcome.failed(exitCode, "the agent exited with code " + exitCode);
    }

    /** The supervisor can read more than the command can, so it follows no link. */
    private String summary() {
        if (!Files.isRegularFile(summaryFile, NOFOLLOW_LINKS)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(summaryFile, NOFOLLOW_LINKS)) {
            return new String(in.readNBytes(AgentResult.MAX_SUMMARY_CHARS), UTF_8).replace("\uFEFF", "");
        } catch (IOException _) {
            return "";
        }
    }
}
