package dev.postern.cli.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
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

    private interface OutputReader {
        /** Returns the text that explains a failure. */
        String read(InputStream output) throws IOException;
    }

    public String run(String... arguments) throws RunFailure {
        return run(Map.of(), Stream.of(arguments));
    }

    /** Returns the standard output and the standard error together. */
    String run(Map<String, String> environment, Stream<String> arguments) throws RunFailure {
        return run(environment, arguments, output -> new String(output.readAllBytes(), UTF_8));
    }

    /** Passes on output of any size. It splits only at line feeds, or a carriage return in a file could fake a line of a diff. */
    void forEachLine(Stream<String> arguments, Consumer<String> action) throws RunFailure {
        run(Map.of(), arguments, output -> {
            String last = "";
            for (Scanner lines = new Scanner(output, UTF_8).useDelimiter("\\n"); lines.hasNext(); ) {
                last = lines.next();
                action.accept(last);
            }
            return last;
        });
    }

    private String run(Map<String, String> environment, Stream<String> arguments, OutputReader reader)
            throws RunFailure {
        List<String> command = new ArrayList<>(List.of("git"));
        command.addAll(options);
        arguments.forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(environment);
        try {
            Process git = builder.start();
            git.getOutputStream().close();
            String output = reader.read(git.getInputStream());
            if (git.onExit().join().exitValue() != 0) {
                throw new Failed(output);
            }
            return output;
        } catch (IOException e) {
            throw new RunFailure("could not run git, which must be installed and on the PATH", e);
        }
    }
}
