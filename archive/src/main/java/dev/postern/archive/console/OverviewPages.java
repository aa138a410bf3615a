package dev.postern.archive.console;

import dev.postern.archive.console.access.Viewer;
import dev.postern.archive.console.view.Address;
import dev.postern.archive.console.view.Chart;
import dev.postern.archive.console.view.Format;
import dev.postern.archive.console.view.RunListView;
import dev.postern.archive.console.view.SetupView;
import dev.postern.archive.console.view.SpendingView;
import dev.postern.archive.store.Database;
import dev.postern.archive.store.ResourceStore;
import dev.postern.archive.store.RunQueries;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.ResourceSummary;
import dev.postern.protocol.archive.RunFilter;
import dev.postern.protocol.archive.RunPage;
import dev.postern.protocol.archive.RunSummary;
import io.javalin.http.ForbiddenResponse;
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

/** The list of runs, the spending and the set-up. */
record OverviewPages(Database database, InstantSource clock) {
    private static final int RUNS_PER_PAGE = 50;
    private static final int MAX_DAILY_BARS = 90;
    private static final DateTimeFormatter DAY =
            DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH).withZone(ZoneOffset.UTC);

    void runs(Visit visit) {
        Address address = new Address("/runs", visit.address().query());
        boolean onlyHeld = address.get("state").equals("held");
        RunFilter filter = new RunFilter(
                address.find("repo").orElse(null),
                address.find("recipe").orElse(null),
                address.find("campaign").orElse(null),
                address.find("state")
                        .filter(_ -> !onlyHeld)
                        .map(state -> RunSummary.Outcome.valueOf(state.toUpperCase(Locale.ROOT)))
                        .orElse(null),
                address.find("days")
                        .map(days -> clock.instant()
                                .minus(Duration.ofDays(Integer.parseInt(days)))
                                .toString())
                        .orElse(null),
                null,
                address.find("q").orElse(null));
        RunPage page = new RunQueries(
                        database,
                        onlyHeld
                                ? visit.viewer().scope().onlyHeld()
                                : visit.viewer().scope())
                .list(filter, address.find("after").orElse(null), RUNS_PER_PAGE);
        // A search may have to read every run.
        visit.sendPage(
                "Runs",
                "runs",
                new RunListView(
                        address,
                        page,
                        visit.namespace().map(Viewer.Namespace::name).orElse(null)),
                filter.text() == null ? 2 : 10,
                "list");
    }

    void spending(Visit visit) {
        Address address = visit.address();
        String by = address.find("by").filter(SpendingView.GROUPINGS::contains).orElse("recipe");
        int days = address.find("days")
                .map(Integer::valueOf)
                .filter(SpendingView.PERIODS::contains)
                .orElse(30);
        Duration period = Duration.ofDays(days > MAX_DAILY_BARS ? 7 : 1);
        Instant start = clock.instant().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(days - 1L));
        RunFilter filter = new RunFilter(null, null, null, null, start.toString(), null, null);
        RunQueries queries = new RunQueries(database, visit.viewer().scope());
        CostRow.Grouping grouping = CostRow.Grouping.valueOf(by.toUpperCase(Locale.ROOT));
        List<CostRow> groups = queries.costs(filter, grouping).stream()
                .sorted(Comparator.comparingDouble(CostRow::costUsd)
                        .thenComparingLong(CostRow::runs)
                        .reversed())
                .toList();
        List<String> names = groups.stream().map(CostRow::name).toList();
        List<RunQueries.DatedCost> overTime = queries.costsOverTime(filter, grouping, period);
        List<String> periods = Stream.iterate(start, time -> time.plus(period))
                .limit(days / period.toDays())
                .map(DAY::format)
                .toList();
        String each = period.toDays() == 1 ? " each day" : " each week";
        visit.sendPage(
                "Spending",
                "spending",
                new SpendingView(
                        address,
                        by,
                        days,
                        queries.costs(filter, CostRow.Grouping.NAMESPACE).stream()
                                .reduce(new CostRow("", 0, 0, 0, 0, 0), CostRow::plus),
                        groups,
                        List.of(
                                Chart.of(
                                        "Cost" + each,
                                        periods,
                                        names,
                                        overTime,
                                        CostRow::costUsd,
                                        Format::dollars,
                                        0.01),
                                Chart.of(
                                        "Merged pull requests, by the date of their run",
                                        periods,
                                        names,
                                        overTime,
                                        CostRow::merged,
                                        count -> Format.number(Math.round(count)),
                                        1)),
                        objectsOf(visit, "AgentBudget")),
                0);
    }

    void setup(Visit visit) {
        Viewer.Namespace namespace = visit.namespace()
                .orElseThrow(() -> new ForbiddenResponse(
                        "The set-up belongs to a namespace, so only kubectl agent console shows it."));
        visit.sendPage(
                "Set-up",
                "setup",
                new SetupView(
                        namespace.name(),
                        objectsOf(visit, "AgentDefinition"),
                        objectsOf(visit, "Station"),
                        objectsOf(visit, "AgentSpawner")),
                5,
                "objects");
    }

    private List<ResourceSummary> objectsOf(Visit visit, String kind) {
        return visit.namespace()
                .map(namespace -> new ResourceStore(database).inNamespace(namespace.uid(), kind))
                .orElse(List.of());
    }
}
