package dev.postern.cli;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What each command has. It fails by throwing, and the message is what the user reads. */
abstract class Subcommand implements Callable<Integer> {
    @CommandLine.ParentCommand
    private @Nullable Main main;

    final Terminal terminal() {
        return requireNonNull(main).terminal;
    }

    final ClusterConnection cluster() {
        return requireNonNull(main).connection;
    }
}
