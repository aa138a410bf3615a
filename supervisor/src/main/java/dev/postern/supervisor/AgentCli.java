package dev.postern.supervisor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.supervisor.process.AgentEnvironment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is particular to one agent CLI. An instance serves one run. */
public interface AgentCli {
    /**
     * @param briefing what a model should know besides the prompt
     * @param schema what its result must meet, if anything
     */
    record Task(String prompt, String briefing, @Nullable JsonNode schema, Path directory) {
        /** For a CLI that cannot hold its model to a schema. */
        String briefingWithSchema() {
            return schema == null
                    ? briefing
                    : briefing + "\n# Your last message\n\nIt must be nothing but JSON that meets this JSON Schema:\n\n"
                            + schema + "\n";
        }
    }

    /** @param variables the whole of the process's environment */
    record Invocation(List<String> command, Map<String, String> variables, String input, Path directory) {
        public Process start() throws IOException {
            ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
            builder.environment().clear();
            builder.environment().putAll(variables);
            return builder.start();
        }
    }

    /** An expression for the models that it needs, the run's own among them. */
    String models(Map<String, String> variables);

    /** Checks what must hold before the agent starts, which may take running the CLI, and says how to start it. */
    Invocation prepare(Task task, AgentEnvironment environment) throws RunFailure, IOException;

    /** Sees each line of the CLI's stdout, on another thread. */
    void observe(String line);

    AgentOutcome judge(int exitCode);

    default @Nullable Double costUsd() {
        return null;
    }
}
