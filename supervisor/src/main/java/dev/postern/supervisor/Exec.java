package dev.postern.supervisor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.RunFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Any command. It gets the prompt as its last argument, and its exit code is the result. */
record Exec(AgentPlan.Exec plan) implements AgentCli {
    @Override
    public String name() {
        return "exec";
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
        return new Invocation(command, environment.variables(), "");
    }

    @Override
    public void observe(JsonNode event) {}

    @Override
    public Ending judge(int exitCode) {
        return exitCode == 0 ? Ending.succeeded("") : Ending.failed(exitCode, "the agent exited with code " + exitCode);
    }
}
