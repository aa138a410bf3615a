package dev.postern.agents.spi;

import dev.postern.common.RunFailure;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of an agent CLI: how it is started, and what its output says of the outcome. */
public interface CliRun {
    /** A regular expression for the models that the gateway must allow: the run's own, and the CLI's helper models. */
    String allowedModels(Map<String, String> variables);

    /** Writes the CLI's settings and checks its preconditions, which may involve running the CLI. */
    Invocation prepare(AgentTask task, AgentEnvironment environment) throws RunFailure, IOException;

    /** Receives each line of the CLI's stdout, on another thread. */
    void observe(String line);

    AgentOutcome outcome(int exitCode);

    /** Null unless the CLI has reported a cost. */
    default @Nullable Double costUsd() {
        return null;
    }
}
