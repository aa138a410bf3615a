package dev.postern.cli;

import dev.postern.cli.commands.RootCommand;
import dev.postern.cli.output.Terminal;
import dev.postern.common.RunFailure;
import dev.postern.common.net.JdkNetworking;
import picocli.CommandLine;

public final class Main {
    private static final int HELP_WIDTH = 100;

    private final Terminal terminal;

    Main(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] args) {
        JdkNetworking.configure();
        System.exit(new Main(Terminal.ofThisProcess()).execute(args));
    }

    int execute(String... args) {
        return new RootCommand(terminal)
                .commandLine()
                .setUsageHelpWidth(HELP_WIDTH)
                .setUsageHelpLongOptionsMaxWidth(HELP_WIDTH / 4)
                .setParameterExceptionHandler((failure, _) -> reportUsageError(failure, args.length == 0))
                .execute(args);
    }

    /** By default, picocli prints the whole help after the message, which pushes the message off the screen. */
    private int reportUsageError(CommandLine.ParameterException failure, boolean noArguments) {
        CommandLine command = failure.getCommandLine();
        if (noArguments) {
            command.usage(terminal.err());
        } else {
            terminal.printError(RunFailure.describe(failure));
            CommandLine.UnmatchedArgumentException.printSuggestions(failure, terminal.err());
            terminal.printNote("For usage, run: " + command.getCommandSpec().qualifiedName() + " --help");
        }
        return CommandLine.ExitCode.USAGE;
    }
}
