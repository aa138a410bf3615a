package dev.postern.cli.commands;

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
abstract class Subcommand implements Callable<Integer> {
    @CommandLine.ParentCommand
    private @Nullable RootCommand root;

    final Terminal terminal() {
        return requireNonNull(root).terminal;
    }

    final ClusterConnection cluster() {
        return requireNonNull(root).connection;
    }

    /** Prints a run until it ends, and returns the Agent as it ended. */
    final Agent follow(Agent agent, RunPrinter printer) throws RunFailure, InterruptedException {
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

    static int exitCodeOf(Agent ended) {
        return requireNonNullElse(ended.getStatus().exitCode(), 1);
    }
}
