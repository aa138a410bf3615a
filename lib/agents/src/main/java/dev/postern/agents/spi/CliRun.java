package dev.postern.agents.spi;

import dev.postern.common.RunFailure;
import dev.postern.protocol.message.AllowedModels;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** One run of an agent CLI: how it is started, and what its output says of the outcome. */
public interface CliRun {
    AllowedModels allowedModels(Map<String, String> variables);

    /** Writes the CLI's settings and checks its preconditions, which may involve running the CLI. */
    Invocation prepare(AgentTask task, AgentEnvironment environment) throws RunFailure, IOException;

    /**
     * Continues the session after a round that succeeded, and forgets that round's outcome.
     *
     * @param round the number of the round that begins, from 2
     * @param feedback why the work was not accepted, which the model gets as plain text
     * @throws RunFailure if the session is gone, or if the earlier rounds have used up {@code max_turns}
     */
    Invocation resume(int round, String feedback) throws RunFailure, IOException;

    /** Receives each line of the CLI's stdout, on another thread. */
    void observe(String line);

    AgentOutcome outcome(int exitCode);

    /** For a CLI that repeats a failed model call without end: why its latest call failed, unless one has succeeded since. */
    default Optional<String> failureBeingRetried() {
        return Optional.empty();
    }
}
