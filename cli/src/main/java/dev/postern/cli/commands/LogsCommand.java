package dev.postern.cli.commands;

import dev.postern.cli.base.ClusterConnection;
import dev.postern.cli.base.Subcommand;
import dev.postern.cli.output.RunPrinter;
import dev.postern.cli.output.SuggestedCommands;
import dev.postern.client.archive.ArchiveReader;
import dev.postern.client.archive.ArchivedAgents;
import dev.postern.client.runs.ArchivedRuns;
import dev.postern.client.runs.RunFollower;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.HttpURLConnection;
import picocli.CommandLine;

@CommandLine.Command(
        name = "logs",
        description = {
            "Show a run's transcript.",
            "Once the pod or the Agent is gone, it comes from the archive. Without one, only the last lines remain, in the Agent's status.output."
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
    public Integer call() throws RunFailure, IOException, InterruptedException {
        SuggestedCommands suggest = cluster().suggest();
        RunPrinter printer = raw ? RunPrinter.raw(terminal(), suggest) : RunPrinter.transcript(terminal(), suggest);
        printer.referToRunAs(ClusterConnection.nameIn(name));
        Agent agent;
        boolean onlyInArchive;
        try {
            agent = cluster().agentOrArchived(name);
            onlyInArchive = agent.hasEnded() && !cluster().runs().hasPod(agent);
        } catch (KubernetesClientException e) {
            agent = endedRunForReader(e);
            onlyInArchive = true;
        }
        if (onlyInArchive && ArchivedRuns.replay(cluster().archive(), agent, printer)) {
            return follow ? exitCodeOf(agent) : 0;
        }
        if (follow) {
            return exitCodeOf(follow(agent, printer));
        }
        RunFollower.replay(cluster().client(), agent, printer);
        return 0;
    }

    /** A user may be allowed to read the archive, but not Agents. */
    private Agent endedRunForReader(KubernetesClientException failure) throws RunFailure {
        if (failure.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
            throw failure;
        }
        try {
            return cluster()
                    .archive()
                    .find(ClusterConnection.nameIn(name))
                    .filter(record -> record.summary().endedAt() != null)
                    .map(ArchivedAgents::of)
                    .orElseThrow(() -> failure);
        } catch (ArchiveReader.Unavailable _) {
            throw failure;
        }
    }
}
