package dev.postern.cli.base;

import dev.postern.cli.output.Terminal;

/** What the root command offers to all others. */
public interface CommandContext {

    Terminal terminal();

    ClusterConnection connection();
}
