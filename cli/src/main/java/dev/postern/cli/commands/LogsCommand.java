package dev.postern.cli.commands;

import dev.postern.cli.output.RunPrinter;
import dev.postern.cli.output.SuggestedCommands;
import dev.postern.client.runs.RunFollower;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import picocli.CommandLine;

@CommandLine.Command(
        name = "logs",
        description = {
            "Show a run's transcript.",
            "Once the pod is gone, only the last lines remain, in the Agent's status.output."
        },
        footer = "%nExample:%n  kubectl agent logs fix-x7k2p --follow")
final class LogsCommand extends Subcommand {
    @CommandLine.Parameters(paramLabel = "AGENT", description = "The name of an Agent.")
    private String name = "";

    @CommandLine.Option(
            names = {"-f", "--follow"},
            description = "Follow the run until it ends, and exit with its exit code.")
    private boolean follow;

    @CommandLine.Option(names = "--raw", description = "Print the log lines as they were written.")
    private boolean raw;

    @Override
    public Integer call() throws RunFailure, InterruptedException {
        Agent agent = cluster().agent(name);
        SuggestedCommands suggest = cluster().suggest();
        RunPrinter printer = raw ? RunPrinter.raw(terminal(), suggest) : RunPrinter.transcript(terminal(), suggest);
        if (follow) {
            return exitCodeOf(follow(agent, printer));
        }
        RunFollower.replay(cluster().client(), agent, printer);
        return 0;
    }
}
