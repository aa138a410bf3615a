package dev.postern.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;

/** The result of running a program. The static methods run one and wait for it to exit. */
public record Command(int exitCode, String output) {
    /** Runs a program. Its stdout and stderr are merged into {@link #output}. */
    public static Command run(Path directory, Map<String, String> variables, String... command) {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        builder.environment().putAll(variables);
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Command(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Runs a Bash script and returns its output, or throws if it fails. Git gets a test identity and ignores this
     * machine's configuration.
     */
    public static String sh(Path directory, String script) {
        Map<String, String> git = Map.of(
                "GIT_CONFIG_NOSYSTEM", "1",
                "GIT_CONFIG_GLOBAL", "/dev/null",
                "GIT_CONFIG_PARAMETERS", "'gc.auto=0' 'maintenance.auto=false'",
                "GIT_TERMINAL_PROMPT", "0",
                "GIT_AUTHOR_NAME", "Test",
                "GIT_AUTHOR_EMAIL", "test@example.com",
                "GIT_COMMITTER_NAME", "Test",
                "GIT_COMMITTER_EMAIL", "test@example.com");
        Command result = run(directory, git, "bash", "-euo", "pipefail", "-c", script);
        if (result.exitCode() != 0) {
            throw new IllegalStateException(script + " exited with " + result.exitCode() + ":\n" + result.output());
        }
        return result.output().strip();
    }
}
