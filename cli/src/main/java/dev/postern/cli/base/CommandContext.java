package dev.postern.cli.base;

import dev.postern.cli.output.Terminal;
import java.util.List;

/** What the root command offers to all others. */
public interface CommandContext {

    Terminal terminal();

    ClusterConnection connection();

    /** Runs another command on the same connection, and returns its exit code. */
    int execute(Terminal output, List<String> arguments);
}
