package dev.postern.cli.commands;

import dev.postern.cli.base.Subcommand;
import dev.postern.cli.output.OutputFormat;
import dev.postern.cli.output.RunPrinter;
import dev.postern.common.RunFailure;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.planner.problem.Rejection;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The base of the commands that create an Agent and can then follow its run. */
abstract class CreateAgentCommand extends Subcommand {
    /** This leaves room for the random suffix of the Agent's name, and for the prefix of the Job's name. */
    private static final int MAX_NAME_PREFIX = 47;

    @CommandLine.Mixin
    final AgentOptions options = new AgentOptions();

    @CommandLine.Option(
            names = {"-f", "--follow"},
            description =
                    "Print the run's progress to stderr and its pull request's URL to stdout, and exit with its exit code. Ctrl-C does not stop the run.")
    private boolean follow;

    @CommandLine.Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The name of the new Agent. By default, it is generated.")
    private @Nullable String name;

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    /** Checks the command's arguments, and returns the Agent to create. */
    abstract Agent prepareAgent() throws RunFailure, Rejection;

    final Agent newAgent(AgentSpec spec) {
        String station = spec.stationRef();
        String prefix = station.substring(0, Math.min(MAX_NAME_PREFIX, station.length()))
                .replaceFirst("[.-]+$", "");
        Agent agent = new Agent();
        agent.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withGenerateName(name == null ? prefix + "-" : null)
                .build());
        agent.setSpec(spec);
        return agent;
    }

    @Override
    public final Integer call() throws RunFailure, Rejection, IOException, InterruptedException {
        Agent prepared = prepareAgent();
        cluster()
                .userName()
                .ifPresent(user -> prepared.getMetadata().getAnnotations().put(Labels.STARTED_BY_ANNOTATION, user));
        Agent agent = cluster().runs().create(prepared);
        (follow || format.isSet() ? terminal().stderr() : terminal())
                .println("agent/" + agent.getMetadata().getName());
        if (follow) {
            agent = follow(
                    agent, RunPrinter.transcript(terminal().stderr(), cluster().suggest()));
        }
        if (format.isSet()) {
            format.print(terminal(), agent);
        } else if (follow && agent.getStatus().prUrl() != null) {
            terminal().println(agent.getStatus().prUrl());
        }
        return follow ? exitCodeOf(agent) : 0;
    }
}
