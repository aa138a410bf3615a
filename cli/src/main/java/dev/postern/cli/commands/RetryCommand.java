package dev.postern.cli.commands;

import dev.postern.cli.campaign.CampaignMembership;
import dev.postern.cli.output.SuggestedCommands;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import picocli.CommandLine;

@CommandLine.Command(
        name = "retry",
        description = {
            "Run the model again, as a new Agent with the same spec.",
            "Flags override the fields of the earlier Agent."
        },
        footer = "%nExample:%n  kubectl agent retry fix-x7k2p --follow")
final class RetryCommand extends CreateAgentCommand {
    @CommandLine.Parameters(paramLabel = "AGENT", description = "The name of an Agent that has ended.")
    private String earlierName = "";

    @Override
    Agent prepareAgent() throws RunFailure {
        Agent earlier = cluster().agentOrArchived(earlierName);
        checkCanRetry(earlier);
        Agent agent = newAgent(options.applyTo(
                earlier.getSpec().withStationRef(cluster().catalog().stationRefAfter(earlier))));
        AgentSource.inherit(earlier, agent);
        new CampaignMembership(cluster()).inherit(earlier, agent);
        return agent;
    }

    private void checkCanRetry(Agent earlier) throws RunFailure {
        String name = earlier.getMetadata().getName();
        SuggestedCommands suggest = cluster().suggest();
        if (!earlier.hasEnded()) {
            throw new RunFailure("the Agent " + name + " has not ended. Wait for it, or cancel it with: "
                    + suggest.plugin("cancel", name));
        }
        if (earlier.specFault().isPresent()) {
            throw new RunFailure("the Agent " + name + " cannot be retried, because its spec is invalid: "
                    + earlier.specFault().get().describe() + ". Start a new run with: "
                    + suggest.plugin("run", earlier.getSpec().stationRef()));
        }
        if (earlier.getSpec().files().stream().anyMatch(file -> file.content() == null && file.configMap() == null)) {
            throw new RunFailure("the Agent " + name
                    + " has been deleted, and the archive does not keep the contents of its files. Start a new run with: "
                    + suggest.plugin("run", earlier.getSpec().stationRef()));
        }
        String original = earlier.getSpec().redeliver();
        if (original != null) {
            throw new RunFailure("the Agent " + name + " is a redelivery, which runs no model."
                    + "\n  To deliver the work again: " + suggest.plugin("redeliver", name)
                    + "\n  To run the model again:    " + suggest.plugin("retry", original));
        }
    }
}
