package dev.postern.supervisor;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.supervisor.process.AgentEnvironment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Any command. It gets the prompt as its last argument, its exit code is the verdict, and its last line the result. */
final class Exec implements AgentCli {
    private final AgentPlan.Exec plan;
    private final boolean resultIsRead;
    private volatile String lastLine = "";

    Exec(AgentPlan.Exec plan, OutputPlan output) {
        this.resultIsRead = output.schema() != null || output.format() == OutputPlan.Format.JSON;
        this.plan = plan;
    }

    @Override
    public String models(Map<String, String> variables) {
        return "";
    }

    @Override
    public Invocation prepare(Task task, AgentEnvironment environment) throws RunFailure {
        List<String> command = new ArrayList<>(plan.command());
        String program = command.getFirst();
        Path found = program.contains("/")
                ? task.directory().resolve(program)
                : environment
                        .find(program)
                        .orElseThrow(() -> new RunFailure("the command " + program + " is not on the Station's PATH"));
        command.set(0, found.toString());
        command.add(task.prompt());
        return new Invocation(command, environment.variables(), "", task.directory());
    }

    @Override
    public void observe(String line) {
        if (resultIsRead && !line.isBlank()) {
            lastLine = line;
        }
    }

    @Override
    public AgentOutcome judge(int exitCode) {
        return exitCode == 0
                ? AgentOutcome.succeeded("").withResult(Json.parseTree(lastLine))
                : AgentOutcome.failed(exitCode, "the agent exited with code " + exitCode);
    }
}
