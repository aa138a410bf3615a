package dev.postern.agents.spi;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How to start an agent CLI.
 *
 * @param variables the process's whole environment
 * @param input what is written to its stdin
 */
public record Invocation(List<String> command, Map<String, String> variables, String input, Path directory) {
    public Process start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().clear();
        builder.environment().putAll(variables);
        return builder.start();
    }
}
