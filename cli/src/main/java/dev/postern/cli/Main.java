package dev.postern.cli;

import dev.postern.cli.commands.RootCommand;
import dev.postern.cli.output.ErrorMessages;
import dev.postern.cli.output.Terminal;
import picocli.CommandLine;

public final class Main {
    private final Terminal terminal;

    Main(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] args) {
        System.exit(new Main(Terminal.ofThisProcess()).execute(args));
    }

    int execute(String... args) {
        return new CommandLine(new RootCommand(terminal))
                // AgentOptions reads a parameter's @FILE itself.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExecutionExceptionHandler((failure, _, _) -> {
                    terminal.error(ErrorMessages.describe(failure));
                    return 1;
                })
                .execute(args);
    }
}
