package dev.postern.archive.console;

import dev.postern.archive.console.access.Viewer;
import dev.postern.archive.console.view.Address;
import dev.postern.archive.console.view.Chart;
import dev.postern.archive.console.view.Format;
import dev.postern.archive.console.view.SpendingView;
import dev.postern.archive.store.Database;
import dev.postern.archive.store.ResourceStore;
import dev.postern.archive.store.RunQueries;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.ResourceSummary;
import dev.postern.protocol.archive.RunFilter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The page of the costs, the merged pull requests and the budgets. */
record SpendingPage(Database database, InstantSource clock) {
    private static final int MAX_DAILY_BARS = 90;
    private static final DateTimeFormatter DAY =
            DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH).withZone(ZoneOffset.UTC);

    void show(Visit visit) {
        Address address = visit.address();
        String by = address.find("by").filter(SpendingView.GROUPINGS::contains).orElse("recipe");
        int days = address.find("days")
                .map(Integer::valueOf)
                .filter(SpendingView.PERIODS::contains)
                .orElse(30);
        Duration period = Duration.ofDays(days > MAX_DAILY_BARS ? 7 : 1);
        Instant start = clock.instant().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(days - 1L));
        List<String> periods = Stream.iterate(start, time -> time.plus(period))
                .limit(days / period.toDays())
                .map(DAY::format)
                .toList();

        RunFilter filter = new RunFilter(null, null, null, null, start.toString(), null, null);
        RunQueries queries = new RunQueries(database, visit.viewer().scope());
        CostRow.Grouping grouping = CostRow.Grouping.valueOf(by.toUpperCase(Locale.ROOT));
        CostRow total = queries.costs(filter, CostRow.Grouping.NAMESPACE).stream()
                .reduce(new CostRow("", 0, 0, 0, 0, 0), CostRow::plus);
        List<CostRow> groups = queries.costs(filter, grouping).stream()
                .sorted(Comparator.comparingDouble(CostRow::costUsd)
                        .thenComparingLong(CostRow::runs)
                        .reversed())
                .toList();
        List<Chart> charts = charts(period, periods, groups, queries.costsOverTime(filter, grouping, period));
        List<SpendingView.Budget> budgets =
                visit.namespace().map(this::budgetsIn).orElse(List.of());
        visit.sendPage("Spending", "spending", new SpendingView(address, by, days, total, groups, charts, budgets), 0);
    }

    private static List<Chart> charts(
            Duration period, List<String> periods, List<CostRow> groups, List<RunQueries.DatedCost> costs) {
        List<String> names = groups.stream().map(CostRow::name).toList();
        String costTitle = period.toDays() == 1 ? "Cost each day" : "Cost each week";
        String mergedTitle = "Merged pull requests, by the date of their run";
        return List.of(
                Chart.of(costTitle, periods, names, costs, CostRow::costUsd, Format::dollars, 0.01),
                Chart.of(
                        mergedTitle,
                        periods,
                        names,
                        costs,
                        CostRow::merged,
                        count -> Format.number(Math.round(count)),
                        1));
    }

    private List<SpendingView.Budget> budgetsIn(Viewer.Namespace namespace) {
        ResourceStore resources = new ResourceStore(database);
        List<ResourceSummary> recipes = resources.inNamespace(namespace.uid(), "AgentDefinition");
        return resources.inNamespace(namespace.uid(), "AgentBudget").stream()
                .map(budget -> new SpendingView.Budget(budget, recipes))
                .toList();
    }
}
