package dev.postern.cli.commands;

import dev.postern.cli.output.RunTable;
import dev.postern.client.runs.RunClient;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "list",
        aliases = "ls",
        description = "List runs, oldest first.",
        footer = "%nExample:%n  kubectl agent list -l team=payments")
final class ListCommand extends Subcommand {
    @CommandLine.Option(
            names = {"-A", "--all-namespaces"},
            description = "List the runs of all namespaces.")
    private boolean allNamespaces;

    @CommandLine.Option(
            names = {"-l", "--selector"},
            paramLabel = "LABELS",
            description = "List only the Agents that match this label selector.")
    private @Nullable String selector;

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    public Integer call() throws RunFailure, IOException {
        RunClient runs = cluster().runs();
        List<Agent> agents = allNamespaces
                ? runs.listInAllNamespaces(selector)
                : runs.list(cluster().namespace(), selector);
        agents.forEach(this::warnOfInvalidField);
        if (format.isSet()) {
            format.print(terminal(), Map.of("apiVersion", "v1", "kind", "List", "items", agents));
        } else if (agents.isEmpty()) {
            terminal()
                    .stderr()
                    .println("No Agents found"
                            + (allNamespaces
                                    ? "."
                                    : " in the namespace " + cluster().namespace() + "."));
        } else {
            RunTable.lines(agents, allNamespaces, Instant.now()).forEach(terminal()::println);
        }
        return 0;
    }

    private void warnOfInvalidField(Agent agent) {
        agent.fault()
                .ifPresent(fault -> terminal()
                        .stderr()
                        .println("warning: agent/" + agent.getMetadata().getName()
                                + " has an invalid field, which is not shown: " + fault.describe()));
    }
}
