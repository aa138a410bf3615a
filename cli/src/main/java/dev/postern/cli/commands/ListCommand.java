package dev.postern.cli.commands;

import dev.postern.cli.archive.AllNamespaces;
import dev.postern.cli.archive.FilterOptions;
import dev.postern.cli.base.Subcommand;
import dev.postern.cli.output.OutputFormat;
import dev.postern.cli.output.RunTable;
import dev.postern.cli.output.UsageFailure;
import dev.postern.client.runs.RunClient;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.crds.agent.Agent;
import dev.postern.protocol.archive.RunFilter;
import dev.postern.protocol.archive.RunSummary;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "list",
        aliases = "ls",
        description = "List runs, oldest first.",
        footer =
                "%nExamples:%n  kubectl agent list -l team=payments%n  kubectl agent list --archived --repo acme/app --outcome failed --since 30d")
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

    @CommandLine.Option(
            names = "--archived",
            description = "List the archive's runs, including those whose Agents have been deleted.")
    private boolean archived;

    @CommandLine.Option(
            names = "--limit",
            paramLabel = "NUMBER",
            description = "With --archived, list at most this many of the newest runs. The default is 100.")
    private int limit = 100;

    @CommandLine.Mixin
    private final FilterOptions filters = new FilterOptions();

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    public Integer call() throws RunFailure, IOException {
        RunFilter filter = filters.toFilter(Instant.now());
        if (archived) {
            return listArchived(filter);
        }
        if (!filter.equals(RunFilter.ALL)) {
            throw new UsageFailure(
                    "--repo, --recipe, --campaign, --outcome, --since, --until and --month need --archived");
        }
        RunClient runs = cluster().runs();
        List<Agent> agents = allNamespaces
                ? runs.listInAllNamespaces(selector)
                : runs.list(cluster().namespace(), selector);
        agents.forEach(this::warnOfInvalidField);
        if (format.isSet()) {
            format.print(terminal(), Map.of("apiVersion", "v1", "kind", "List", "items", agents));
        } else if (agents.isEmpty()) {
            terminal()
                    .printNote("No Agents found"
                            + (allNamespaces
                                    ? "."
                                    : " in the namespace " + cluster().namespace() + "."));
        } else {
            RunTable.lines(agents, allNamespaces, Instant.now()).forEach(terminal()::println);
        }
        return 0;
    }

    private int listArchived(RunFilter filter) throws RunFailure, IOException {
        if (selector != null) {
            throw new UsageFailure("--selector cannot be combined with --archived. Select with --recipe or --repo");
        }
        if (limit < 1) {
            throw new UsageFailure("--limit must be at least 1");
        }
        // One run more than the limit shows whether there are older ones.
        int oneMore = Math.min(limit, Integer.MAX_VALUE - 1) + 1;
        List<RunSummary> found = allNamespaces
                ? AllNamespaces.read(cluster().client(), terminal(), archive -> archive.list(filter, oneMore))
                : cluster().archive().list(filter, oneMore);
        List<RunSummary> runs = found.stream()
                .sorted(Comparator.comparing(RunSummary::createdAt).reversed())
                .limit(limit)
                .toList()
                .reversed();
        if (format.isSet()) {
            format.print(terminal(), Json.MAPPER.valueToTree(Map.of("items", runs)));
        } else if (runs.isEmpty()) {
            terminal()
                    .printNote(
                            filter.equals(RunFilter.ALL)
                                    ? "The archive has no runs."
                                    : "No run in the archive matches.");
        } else {
            RunTable.ofArchive(runs, allNamespaces).forEach(terminal()::println);
        }
        if (found.size() > limit) {
            terminal().printNote("There are older runs too. To see them, raise --limit.");
        }
        return 0;
    }

    private void warnOfInvalidField(Agent agent) {
        agent.fault()
                .ifPresent(fault -> terminal()
                        .printWarning("agent/" + agent.getMetadata().getName()
                                + " has an invalid field, which is not shown: " + fault.describe()));
    }
}
