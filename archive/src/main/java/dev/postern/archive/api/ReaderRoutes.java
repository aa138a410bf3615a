package dev.postern.archive.api;

import static java.util.Objects.requireNonNullElse;

import dev.postern.archive.store.Database;
import dev.postern.archive.store.PartStore;
import dev.postern.archive.store.RunQueries;
import dev.postern.archive.store.RunScope;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.common.text.Json;
import dev.postern.protocol.archive.CostRow;
import dev.postern.protocol.archive.RunFilter;
import dev.postern.protocol.archive.RunPage;
import dev.postern.protocol.archive.RunSummary;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.Optional;

/** What the readers of a namespace may do. Each route gets its records from {@link #queries} alone. */
record ReaderRoutes(Callers callers, Database database, PartStore parts) {
    void addTo(RoutesConfig routes) {
        routes.get(ArchiveHttp.API + "/runs", this::list);
        routes.get(
                ArchiveHttp.API + "/runs/{run}",
                request -> Bodies.send(
                        request, queries(request).find(request.pathParam("run")).orElseThrow(Bodies::notFound)));
        routes.get(ArchiveHttp.API + "/runs/{run}/parts/{name}", this::sendPart);
        routes.get(ArchiveHttp.API + "/costs", this::sendCosts);
        routes.get(ArchiveHttp.API + "/status", this::sendStatus);
    }

    private void sendCosts(Context request) {
        RunQueries queries = queries(request);
        String by = requireNonNullElse(request.queryParam("by"), "RECIPE");
        Bodies.send(request, queries.costs(filter(request), Json.MAPPER.convertValue(by, CostRow.Grouping.class)));
    }

    private void sendStatus(Context request) {
        // This refuses a caller who may read no namespace.
        callers.readableNamespace(request);
        Bodies.send(request, database.status());
    }

    private RunQueries queries(Context request) {
        return new RunQueries(database, RunScope.ofNamespace(callers.readableNamespace(request)));
    }

    private void list(Context request) {
        Bodies.send(
                request,
                queries(request)
                        .list(
                                filter(request),
                                request.queryParam("after"),
                                Math.clamp(number(request, "limit", RunPage.MAX_RUNS), 1, RunPage.MAX_RUNS)));
    }

    private void sendPart(Context request) throws IOException {
        PartStore.Content content = queries(request)
                .uidOf(null, request.pathParam("run"))
                .flatMap(uid -> parts.find(uid, request.pathParam("name")))
                .orElseThrow(Bodies::notFound);
        long from = Math.clamp(number(request, "offset", 0), 0, content.bytes());
        long bytes = Math.clamp(number(request, "limit", Long.MAX_VALUE), 0, content.bytes() - from);
        parts.copy(content, from, from + bytes, Bodies.download(request, bytes));
    }

    private static long number(Context request, String name, long absent) {
        return Optional.ofNullable(request.queryParam(name))
                .map(Long::parseLong)
                .orElse(absent);
    }

    private static RunFilter filter(Context request) {
        return new RunFilter(
                request.queryParam("repo"),
                request.queryParam("recipe"),
                request.queryParam("campaign"),
                Json.MAPPER.convertValue(request.queryParam("outcome"), RunSummary.Outcome.class),
                request.queryParam("since"),
                request.queryParam("until"),
                request.queryParam("text"));
    }
}
