package dev.postern.cli.commands;

import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import java.io.IOException;
import picocli.CommandLine;

@CommandLine.Command(name = "retry", description = "Runs the model again, as a new Agent with the same spec.")
final class RetryCommand extends Subcommand {
    @CommandLine.Parameters(paramLabel = "AGENT", description = "An Agent that has ended.")
    private String name = "";

    @CommandLine.Mixin
    private final AgentOptions options = new AgentOptions();

    @CommandLine.Mixin
    private final AgentLauncher agentLauncher = new AgentLauncher();

    @Override
    public Integer call() throws RunFailure, IOException {
        Agent earlier = cluster().agent(name);
        if (!earlier.hasEnded()) {
            throw new RunFailure(name + " has not ended: cancel it first");
        }
        if (earlier.specFault().isPresent()) {
            throw new RunFailure(
                    name + " cannot be repeated: " + earlier.specFault().get().describe());
        }
        if (earlier.getSpec().redeliver() != null) {
            throw new RunFailure(name + " is a redelivery: redeliver it again, or retry "
                    + earlier.getSpec().redeliver() + " to run the model");
        }
        return agentLauncher.start(this, options.over(earlier.getSpec()), earlier);
    }
}
