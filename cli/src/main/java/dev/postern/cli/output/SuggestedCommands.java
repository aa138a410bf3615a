package dev.postern.cli.output;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes commands that the user can paste into a shell.
 *
 * @param connectionFlags the flags that select the cluster, the user and the namespace, as the user gave them
 */
public record SuggestedCommands(List<String> connectionFlags) {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w@%+=:,./-]+");

    public String plugin(String... arguments) {
        return plugin(List.of(arguments));
    }

    public String plugin(List<String> arguments) {
        return command("kubectl agent ", arguments);
    }

    public String kubectl(String... arguments) {
        return command("kubectl ", List.of(arguments));
    }

    private String command(String program, List<String> arguments) {
        return Stream.concat(connectionFlags.stream(), arguments.stream())
                .map(word -> NEEDS_NO_QUOTES.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" ", program, ""));
    }
}
