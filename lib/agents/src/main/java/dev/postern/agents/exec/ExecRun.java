package dev.postern.agents.exec;

import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.AgentTask;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.Invocation;
import dev.postern.agents.spi.RunContext;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.plan.OutputPlan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command gets the prompt as its last argument. Its exit code is the outcome, and its last line is the result. */
final class ExecRun implements CliRun {
    private final List<String> recipeCommand;
    private final boolean needsResult;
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
        return new Invocation(command, environment.variables(), "", task.directory());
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
                ? AgentOutcome.succeeded("").withResult(Json.parseTree(lastLine))
                : AgentOutcome.failed(exitCode, "the agent exited with code " + exitCode);
    }
}
