package dev.postern.cli.commands;

import dev.postern.cli.base.Subcommand;
import dev.postern.cli.repository.KeptWorkPrinter;
import dev.postern.common.RunFailure;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "diff",
        description = {
            "Show a run's kept work.",
            "Requires git, and permission to read Secrets. Large work, and that of a deleted Agent, comes from the archive."
        },
        footer = "%nExamples:%n  kubectl agent diff fix-x7k2p%n  kubectl agent diff fix-x7k2p --bundle work.bundle")
final class DiffCommand extends Subcommand {
    @CommandLine.Parameters(paramLabel = "AGENT", description = "The name of an Agent that has kept work.")
    private String name = "";

    @CommandLine.Option(
            names = "--bundle",
            paramLabel = "FILE",
            description = "Save the work to this file as a git bundle, and print nothing.")
    private @Nullable Path bundleFile;

    @Override
    public Integer call() throws RunFailure, IOException {
        KeptWorkPrinter work =
                new KeptWorkPrinter(cluster(), terminal(), cluster().agentOrArchived(name), name);
        if (bundleFile == null) {
            work.print();
        } else {
            work.save(bundleFile);
        }
        return 0;
    }
}
