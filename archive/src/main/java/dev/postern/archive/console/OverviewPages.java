package dev.postern.archive.console;

import dev.postern.archive.console.access.Viewer;
import dev.postern.archive.console.view.Address;
import dev.postern.archive.console.view.RunListView;
import dev.postern.archive.console.view.SetupView;
import dev.postern.archive.store.Database;
import dev.postern.archive.store.ResourceStore;
import dev.postern.archive.store.RunQueries;
import dev.postern.protocol.archive.RunFilter;
import dev.postern.protocol.archive.RunPage;
import dev.postern.protocol.archive.RunSummary;
import io.javalin.http.ForbiddenResponse;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Locale;

/** The list of runs, and the set-up. */
record OverviewPages(Database database, InstantSource clock) {
    private static final int RUNS_PER_PAGE = 50;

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
        // A search may have to read every run, so its page is refreshed less often.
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

    void setup(Visit visit) {
        Viewer.Namespace namespace = visit.namespace()
                .orElseThrow(() -> new ForbiddenResponse(
                        "The set-up belongs to a namespace, so only kubectl agent console shows it."));
        ResourceStore resources = new ResourceStore(database);
        visit.sendPage(
                "Set-up",
                "setup",
                new SetupView(
                        namespace.name(),
                        resources.inNamespace(namespace.uid(), "AgentDefinition"),
                        resources.inNamespace(namespace.uid(), "Station"),
                        resources.inNamespace(namespace.uid(), "AgentSpawner")),
                5,
                "objects");
    }
}
