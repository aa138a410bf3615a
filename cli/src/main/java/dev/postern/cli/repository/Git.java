package dev.postern.cli.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.postern.common.RunFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Runs the user's own git.
 *
 * @param options what comes before each command, such as the repository to work in
 */
public record Git(List<String> options) {

    /** Git ran, and exited with an error. */
    public static final class Failed extends RunFailure {
        private Failed(String output) {
            super("git failed: " + output.strip());
        }
    }

    public String run(String... arguments) throws RunFailure {
        return run(Map.of(), Stream.of(arguments));
    }

    String run(Map<String, String> environment, Stream<String> arguments) throws RunFailure {
        StringBuilder output = new StringBuilder();
        forEachLine(environment, arguments, line -> output.append(line).append('\n'));
        return output.toString();
    }

    /** Passes on output of any size. It splits only at line feeds, or a carriage return in a file could fake a line of a diff. */
    void forEachLine(Stream<String> arguments, Consumer<String> action) throws RunFailure {
        forEachLine(Map.of(), arguments, action);
    }

    private void forEachLine(Map<String, String> environment, Stream<String> arguments, Consumer<String> action)
            throws RunFailure {
        List<String> command = new ArrayList<>(List.of("git"));
        command.addAll(options);
        arguments.forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        try {
            Process git = builder.start();
            git.getOutputStream().close();
            CompletableFuture<String> errors = CompletableFuture.supplyAsync(
                    () -> git.errorReader(UTF_8).lines().collect(joining("\n")));
            new Scanner(git.getInputStream(), UTF_8).useDelimiter("\\n").forEachRemaining(action);
            if (git.onExit().join().exitValue() != 0) {
                throw new Failed(errors.join());
            }
        } catch (IOException e) {
            throw new RunFailure("could not run git, which must be installed and on the PATH", e);
        }
    }
}
