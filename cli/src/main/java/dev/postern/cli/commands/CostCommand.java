package dev.postern.cli.commands;

import static java.util.Objects.requireNonNullElse;

import dev.postern.cli.archive.AllNamespaces;
import dev.postern.cli.archive.FilterOptions;
import dev.postern.cli.base.Subcommand;
import dev.postern.cli.output.CostReport;
import dev.postern.cli.output.Terminal;
import dev.postern.client.archive.ArchiveReader;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.RunFilter;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "cost",
        description = {
            "Show what the archive's runs have cost, and how many of their pull requests were merged.",
            "By default, it covers this month."
        },
        footer =
                "%nExamples:%n  kubectl agent cost --by repo --month 2026-12%n  kubectl agent cost --by namespace -o csv")
final class CostCommand extends Subcommand {
    enum Format {
        JSON,
        CSV
    }

    @CommandLine.Option(
            names = "--by",
            paramLabel = "recipe|campaign|repo|namespace|model",
            description = "What each row stands for. The default is recipe.")
    private CostRow.Grouping grouping = CostRow.Grouping.RECIPE;

    @CommandLine.Option(
            names = {"-A", "--all-namespaces"},
            description = "Cover every namespace that you may read. --by namespace implies this, unless you pass -n.")
    private boolean allNamespaces;

    @CommandLine.Mixin
    private final FilterOptions filters = new FilterOptions();

    @CommandLine.Option(
            names = {"-o", "--output"},
            paramLabel = "json|csv",
            description = "Print the result as JSON or CSV.")
    private @Nullable Format format;

    @Override
    public Integer call() throws RunFailure, IOException {
        RunFilter filter = filters.toFilterWithStart(Instant.now());
        boolean everywhere = allNamespaces
                || (grouping == CostRow.Grouping.NAMESPACE
                        && cluster().namespaceFlag().isEmpty());
        List<CostRow> totals = new ArrayList<>();
        Function<ArchiveReader, List<CostRow>> query = archive -> {
            List<CostRow> rows = archive.costs(filter, grouping);
            totals.addAll(rows.size() < 2 ? rows : archive.costs(filter, CostRow.Grouping.NAMESPACE));
            return rows;
        };
        CostReport report = CostReport.of(
                grouping,
                filter,
                everywhere
                        ? AllNamespaces.read(cluster().client(), terminal(), query)
                        : query.apply(cluster().archive()),
                totals);
        switch (format) {
            case JSON ->
                terminal().println(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(report));
            case CSV -> terminal().println(report.toCsv());
            case null -> {
                terminal()
                        .stderr()
                        .println(
                                Terminal.Colour.FAINT,
                                "Runs created from " + report.since() + " until "
                                        + requireNonNullElse(report.until(), "now") + ":");
                report.toTable().forEach(terminal()::println);
            }
        }
        return 0;
    }
}
