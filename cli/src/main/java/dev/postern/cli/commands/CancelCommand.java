package dev.postern.cli.commands;

import dev.postern.cli.base.Subcommand;
import dev.postern.cli.output.ErrorMessages;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
        name = "cancel",
        description = {
            "Cancel runs.",
            "The Agent, its logs and its work are kept. A run that has begun to push may still open its pull request."
        },
        footer = "%nExample:%n  kubectl agent cancel fix-x7k2p")
final class CancelCommand extends Subcommand {
    @CommandLine.Parameters(paramLabel = "AGENT", arity = "1..*", description = "The names of the Agents to cancel.")
    private List<String> names = new ArrayList<>();

    @Override
    public Integer call() {
        int exitCode = 0;
        for (String name : names) {
            try {
                cancel(cluster().agent(name));
            } catch (RunFailure | KubernetesClientException e) {
                // One wrong name must not leave the other runs running.
                terminal().printError(ErrorMessages.describe(e));
                exitCode = 1;
            }
        }
        return exitCode;
    }

    private void cancel(Agent agent) throws RunFailure {
        String name = "agent/" + agent.getMetadata().getName();
        if (agent.hasEnded()) {
            terminal().println(name + " has already ended");
        } else {
            cluster().runs().cancel(agent);
            terminal().println(name + " cancelled");
        }
    }
}
