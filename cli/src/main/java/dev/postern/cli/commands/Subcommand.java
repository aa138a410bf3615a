package dev.postern.cli.commands;

import static java.util.Objects.requireNonNull;

import dev.postern.cli.output.Terminal;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What each command has. It fails by throwing, and the message is what the user reads. */
abstract class Subcommand implements Callable<Integer> {
    @CommandLine.ParentCommand
    private @Nullable RootCommand root;

    final Terminal terminal() {
        return requireNonNull(root).terminal;
    }

    final ClusterConnection cluster() {
        return requireNonNull(root).connection;
    }
}
