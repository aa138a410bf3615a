package dev.postern.supervisor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What is particular to one agent CLI. An instance serves one run. */
interface AgentCli {
    /** @param briefing what a model should know besides the prompt */
    record Task(String prompt, String briefing, Path directory) {}

    /** @param variables the whole of the process's environment */
    record Invocation(List<String> command, Map<String, String> variables, String input) {
        Process start(Path directory) throws IOException {
            ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
            builder.environment().clear();
            builder.environment().putAll(variables);
            return builder.start();
        }
    }

    String name();

    /** Checks what must hold before the agent starts, which may take running the CLI, and says how to start it. */
    Invocation prepare(Task task, AgentEnvironment environment) throws RunFailure, IOException;

    /** Sees each line of the CLI's stdout, on another thread. */
    void observe(JsonNode event);

    Ending judge(int exitCode);
}
