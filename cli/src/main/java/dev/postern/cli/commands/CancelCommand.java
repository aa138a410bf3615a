package dev.postern.cli.commands;

import dev.postern.cli.output.ErrorMessages;
import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
        name = "cancel",
        description = "Stops runs, and keeps their records. Nothing is delivered unless the push has begun.")
final class CancelCommand extends Subcommand {
    @CommandLine.Parameters(paramLabel = "AGENT", arity = "1..*")
    private List<String> names = new ArrayList<>();

    @Override
    public Integer call() {
        int exitCode = 0;
        for (String name : names) {
            try {
                cancel(cluster().agent(name));
            } catch (RunFailure | KubernetesClientException e) {
                // One wrong name must not leave the others running.
                terminal().error(ErrorMessages.describe(e));
                exitCode = 1;
            }
        }
        return exitCode;
    }

    private void cancel(Agent agent) throws RunFailure {
        if (!agent.hasEnded()) {
            cluster()
                    .client()
                    .resource(agent)
                    .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\":{\"cancel\":true}}");
        }
        terminal()
                .line("agent/" + agent.getMetadata().getName()
                        + (agent.hasEnded() ? " has already ended" : " cancelled"));
    }
}
