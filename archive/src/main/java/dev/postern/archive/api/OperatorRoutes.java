package dev.postern.archive.api;

import static java.util.stream.Collectors.toMap;

import dev.postern.archive.store.PartStore;
import dev.postern.archive.store.PullRequestStore;
import dev.postern.archive.store.ResourceStore;
import dev.postern.archive.store.RunWriter;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.ResourceSummary;
import dev.postern.protocol.archive.RunSubmission;
import dev.postern.protocol.archive.RunSummary;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What only the operator may do. */
record OperatorRoutes(
        Callers callers,
        ClusterFacts cluster,
        RunWriter runs,
        PartStore parts,
        PullRequestStore pullRequests,
        ResourceStore resources) {
    private static final String PATH = ArchiveHttp.API + "/operator";

    /** GitHub reports the state of this many pull requests in one request. */
    private static final int PULL_REQUESTS_AT_ONCE = 100;

    void addTo(RoutesConfig routes) {
        routes.post(PATH + "/runs", forOperator(this::store));
        routes.post(
                PATH + "/closed",
                forOperator(request ->
                        Bodies.send(request, runs.closedAmong(List.of(Bodies.json(request, String[].class))))));
        routes.get(PATH + "/not-closed", forOperator(request -> Bodies.send(request, runs.notClosed())));
        routes.post(PATH + "/resources", forOperator(this::storeResources));
        routes.post(
                PATH + "/resources/inventory",
                forOperator(request -> Bodies.send(
                        request, resources.reconcile(Bodies.json(request, ResourceSummary.Inventory.class)))));
        routes.get(PATH + "/held", forOperator(request -> Bodies.send(request, runs.held())));
        routes.post(PATH + "/runs/{uid}/end-hold", forOperator(request -> runs.endHold(request.pathParam("uid"))));
        routes.post(
                PATH + "/runs/{uid}/logs/{name}",
                forOperator(request -> parts.replace(
                        request.pathParam("uid"),
                        request.pathParam("name"),
                        Bodies.atMost(ArchiveAccess.MAX_PART_BYTES, request),
                        "true".equals(request.queryParam("complete")),
                        null)));
        routes.post(
                PATH + "/runs/{uid}/work",
                forOperator(request -> Bodies.storeWork(request, parts, request.pathParam("uid"))));
        routes.post(
                PATH + "/runs/{uid}/close",
                forOperator(request ->
                        runs.close(request.pathParam("uid"), List.of(Bodies.json(request, String[].class)))));
        routes.get(
                PATH + "/pull-requests",
                forOperator(request -> Bodies.send(
                        request, pullRequests.due(request.queryParam("namespace"), PULL_REQUESTS_AT_ONCE))));
        routes.post(
                PATH + "/pull-requests",
                forOperator(request -> pullRequests.update(Bodies.json(request, RunSummary.class))));
    }

    private Handler forOperator(Handler handler) {
        return request -> {
            callers.requireOperator(request);
            handler.handle(request);
        };
    }

    private void storeResources(Context request) throws IOException {
        List<ResourceSummary> summaries = List.of(Bodies.json(request, ResourceSummary[].class));
        resources.put(
                summaries,
                summaries.stream()
                        .map(summary -> summary.key().namespace())
                        .distinct()
                        .collect(toMap(
                                name -> name,
                                name -> cluster.namespace(name)
                                        .map(ClusterFacts.Namespace::uid)
                                        .orElse(""))));
    }

    /** A run that arrives after its namespace was deleted belongs to none, so no reader gets it. */
    private void store(Context request) throws IOException {
        Map<String, Optional<ClusterFacts.Namespace>> namespaces = new HashMap<>();
        List<RunWriter.Arrival> arrivals = new ArrayList<>();
        for (RunSubmission submission : Bodies.json(request, RunSubmission[].class)) {
            RunSummary run = submission.summary();
            arrivals.add(new RunWriter.Arrival(
                    submission,
                    namespaces
                            .computeIfAbsent(run.namespace(), cluster::namespace)
                            .filter(namespace -> namespace.existedAt(Instant.parse(run.createdAt())))
                            .map(ClusterFacts.Namespace::uid)
                            .orElse("")));
        }
        Bodies.send(request, runs.store(arrivals));
    }
}
