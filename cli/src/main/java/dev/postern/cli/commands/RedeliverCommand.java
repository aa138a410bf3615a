package dev.postern.cli.commands;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpec;
import java.io.IOException;
import picocli.CommandLine;

@CommandLine.Command(name = "redeliver", description = "Checks and delivers a run's kept work, with no model.")
final class RedeliverCommand extends Subcommand {
    @CommandLine.Parameters(paramLabel = "AGENT", description = "An Agent whose work was kept.")
    private String name = "";

    @CommandLine.Mixin
    private final AgentOptions options = new AgentOptions();

    @CommandLine.Mixin
    private final AgentLauncher agentLauncher = new AgentLauncher();

    @Override
    public Integer call() throws RunFailure, IOException {
        Agent named = cluster().agent(name);
        // A redelivery that failed stands for the run that did the work.
        String original = requireNonNullElse(
                named.getSpec().redeliver(), named.getMetadata().getName());
        AgentSpec spec = options.over(AgentSpec.of(named.getSpec().stationRef()).withRedeliver(original));
        cluster().recipes().resolve(spec);
        return agentLauncher.start(this, spec, null);
    }
}
