package dev.postern.cli.commands;

import static java.util.Objects.requireNonNullElse;

import dev.postern.cli.base.ClusterConnection;
import dev.postern.cli.campaign.CampaignMembership;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import picocli.CommandLine;

@CommandLine.Command(
        name = "redeliver",
        description = {
            "Deliver a run's kept work without running the model.",
            "A new Agent checks the work against the recipe's current policy, pushes it and opens the pull request."
        },
        footer = "%nExample:%n  kubectl agent redeliver fix-x7k2p --follow")
final class RedeliverCommand extends CreateAgentCommand {
    @CommandLine.Parameters(paramLabel = "AGENT", description = "The name of an Agent that has kept work.")
    private String earlierName = "";

    @Override
    Agent prepareAgent() throws RunFailure {
        Agent earlier = cluster().agentOrArchived(earlierName);
        // The name of a failed redelivery refers to the run that did the work.
        String original = requireNonNullElse(earlier.getSpec().redeliver(), ClusterConnection.nameIn(earlierName));
        AgentSpec spec = options.applyTo(
                AgentSpec.of(cluster().catalog().stationRefAfter(earlier)).withRedeliver(original));
        // This fails early if the operator would reject the new Agent for lack of kept work or of a recipe.
        cluster().recipes().resolve(spec);
        Agent agent = newAgent(spec);
        new CampaignMembership(cluster()).inherit(earlier, agent);
        return agent;
    }
}
