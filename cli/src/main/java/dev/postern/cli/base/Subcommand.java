package dev.postern.cli.base;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.cli.output.ErrorMessages;
import dev.postern.cli.output.RunPrinter;
import dev.postern.cli.output.Terminal;
import dev.postern.client.runs.RunFollower;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The base of every command. A command fails by throwing an exception, whose message is printed for the user. */
public abstract class Subcommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    protected final Terminal terminal() {
        return context().terminal();
    }

    protected final ClusterConnection cluster() {
        return context().connection();
    }

    protected final CommandContext context() {
        return (CommandContext) requireNonNull(spec).root().userObject();
    }

    /** Prints a run until it ends, and returns the Agent as it ended. */
    protected final Agent follow(Agent agent, RunPrinter printer) throws RunFailure, InterruptedException {
        try {
            return RunFollower.follow(cluster().client(), agent, printer);
        } catch (RunFollower.AgentDeletedException e) {
            throw new RunFailure(RunFailure.describe(e));
        } catch (KubernetesClientException e) {
            throw new RunFailure("stopped following the run, which continues: " + ErrorMessages.describe(e)
                    + "\nTo follow it again, run: "
                    + cluster().suggest().plugin("logs", agent.getMetadata().getName(), "--follow"));
        }
    }

    protected static int exitCodeOf(Agent ended) {
        return requireNonNullElse(ended.getStatus().exitCode(), 1);
    }
}
