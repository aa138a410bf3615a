package dev.postern.cli.commands;

import dev.postern.cli.base.ClusterConnection;
import dev.postern.cli.campaign.CampaignMembership;
import dev.postern.common.RunFailure;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import picocli.CommandLine;

@CommandLine.Command(
        name = "continue",
        description = {
            "Give a run's agent more to do.",
            "A new Agent works on the same branch, and knows the task, the earlier summaries and the earlier messages."
        },
        footer = "%nExample:%n  kubectl agent continue fix-x7k2p \"Also update the docs\" --follow")
final class ContinueCommand extends CreateAgentCommand {
    @CommandLine.Parameters(
            index = "0",
            paramLabel = "AGENT",
            description = "The name of the earlier Agent. If it is still running, the new one waits for it.")
    private String earlierName = "";

    @CommandLine.Parameters(index = "1", paramLabel = "MESSAGE", description = "What to do now.")
    private String message = "";

    @Override
    Agent prepareAgent() throws RunFailure {
        if (message.isBlank()) {
            throw new RunFailure("the message is empty. To run the same task again: "
                    + cluster().suggest().plugin("retry", earlierName));
        }
        Agent earlier = cluster().agentOrArchived(earlierName);
        String spawner = earlier.getMetadata().getLabels().get(Labels.SPAWNER);
        if (spawner != null && AgentSource.of(earlier) instanceof AgentSource.Issue) {
            terminal()
                    .printWarning(
                            "the AgentSpawner " + spawner
                                    + " will not know of this run, and may start another on the same branch. A /postern comment avoids that.");
        }
        Agent agent = newAgent(options.applyTo(AgentSpec.of(cluster().catalog().stationRefAfter(earlier))
                .withContinues(ClusterConnection.nameIn(earlierName))
                .withMessage(message)
                .withHold(earlier.getSpec().hold())));
        new CampaignMembership(cluster()).inherit(earlier, agent);
        return agent;
    }
}
