package dev.postern.cli.commands;

import dev.postern.cli.output.EventPrinter;
import dev.postern.cli.output.RunFollower;
import dev.postern.common.RunFailure;
import picocli.CommandLine;

@CommandLine.Command(
        name = "logs",
        description = "Shows what a run did: from its pod, or from its status once the pod is gone.")
final class LogsCommand extends Subcommand {
    @CommandLine.Parameters(paramLabel = "AGENT")
    private String name = "";

    @CommandLine.Option(
            names = {"-f", "--follow"},
            description = "Goes on until the run ends, and exits with its code.")
    private boolean follow;

    @CommandLine.Option(names = "--raw", description = "Shows the lines as they were logged.")
    private boolean raw;

    @Override
    public Integer call() throws RunFailure {
        RunFollower runFollower = new RunFollower(cluster(), cluster().agent(name), new EventPrinter(terminal(), raw));
        if (follow) {
            return RunFollower.exitCode(runFollower.follow());
        }
        runFollower.soFar();
        return 0;
    }
}
