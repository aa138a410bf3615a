package dev.postern.cli.commands;

import dev.postern.cli.output.EventPrinter;
import dev.postern.cli.output.RunFollower;
import dev.postern.cli.output.Terminal;
import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentSource;
import dev.postern.crds.AgentSpec;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Creates an Agent, and follows it if asked to. */
final class AgentLauncher {
    /** Leaves room for the random suffix, and for the Job's prefix. */
    private static final int MAX_PREFIX = 47;

    @CommandLine.Option(
            names = {"-f", "--follow"},
            description = "Shows each step on stderr, prints the pull request, and exits with the run's code.")
    private boolean follow;

    @CommandLine.Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The Agent's name, in place of a generated one.")
    private @Nullable String name;

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    /** @param earlier the Agent that this one repeats, whose issue is then this one's too */
    int start(Subcommand command, AgentSpec spec, @Nullable Agent earlier) throws RunFailure, IOException {
        String prefix = spec.stationRef()
                .substring(0, Math.min(MAX_PREFIX, spec.stationRef().length()))
                .replaceFirst("[.-]+$", "");
        Agent draft = new Agent();
        draft.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withGenerateName(name == null ? prefix + "-" : null)
                .build());
        if (earlier != null) {
            AgentSource.inherit(earlier, draft);
        }
        draft.setSpec(spec);
        Agent agent = command.cluster().client().resource(draft).create();

        Terminal terminal = command.terminal();
        (follow || format.isSet() ? terminal.aside() : terminal)
                .line("agent/" + agent.getMetadata().getName());
        if (follow) {
            agent = new RunFollower(command.cluster(), agent, new EventPrinter(terminal.aside(), false)).follow();
        }
        if (format.isSet()) {
            format.print(terminal, agent);
        } else if (follow && agent.getStatus().prUrl() != null) {
            terminal.line(agent.getStatus().prUrl());
        }
        return follow ? RunFollower.exitCode(agent) : 0;
    }
}
