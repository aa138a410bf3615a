package dev.postern.archive.api;

import static java.util.Objects.requireNonNull;

import dev.postern.archive.store.PartStore;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.DiffItem;
import dev.postern.protocol.archive.RunRecord;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Handler;
import io.javalin.http.ServiceUnavailableResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** What a run's containers may do. No request names a run or a part, since the token decides both. */
final class PodRoutes {
    private static final String COURIER = "courier";

    /** Each upload holds a chunk in memory, and after an outage every pod has something to send. */
    private final Semaphore uploads = new Semaphore(32);

    private final PartStore parts;

    PodRoutes(PartStore parts) {
        this.parts = parts;
    }

    void addTo(RoutesConfig routes) {
        routes.post(ArchiveHttp.API + "/pod/log", limited(this::appendToLog));
        routes.post(ArchiveHttp.API + "/pod/work", limited(this::storeWork));
        routes.post(ArchiveHttp.API + "/pod/diff", limited(this::storeDiff));
        routes.get(ArchiveHttp.API + "/pod/work", this::sendWork);
    }

    private Handler limited(Handler upload) {
        return request -> {
            if (!uploads.tryAcquire(5, TimeUnit.SECONDS)) {
                throw new ServiceUnavailableResponse("too many uploads are in progress");
            }
            try {
                upload.handle(request);
            } finally {
                uploads.release();
            }
        };
    }

    private void appendToLog(Context request) throws IOException {
        PartStore.Grant grant = grant(request, found -> found.readsRun() == null);
        long offset = request.queryParamAsClass("offset", Long.class)
                .check(value -> value >= 0, "is negative")
                .get();
        byte[] bytes = Bodies.atMost(
                        Math.min(ArchiveAccess.MAX_APPEND_BYTES, ArchiveAccess.MAX_PART_BYTES - offset), request)
                .readAllBytes();
        Bodies.send(
                request,
                parts.append(
                        grant.runUid(), grant.container(), offset, bytes, "true".equals(request.queryParam("last"))));
    }

    private void storeWork(Context request) throws IOException {
        Bodies.storeWork(request, parts, runOfCourier(request));
    }

    private void storeDiff(Context request) throws IOException {
        parts.replace(
                runOfCourier(request), RunRecord.Part.DIFF, Bodies.atMost(DiffItem.MAX_BYTES, request), true, null);
    }

    /** Only the courier may upload work or a diff, because only it redacts the credentials in them. */
    private String runOfCourier(Context request) {
        return grant(
                        request,
                        found -> found.readsRun() == null && found.container().equals(COURIER))
                .runUid();
    }

    private void sendWork(Context request) throws IOException {
        String source =
                requireNonNull(grant(request, found -> found.readsRun() != null).readsRun());
        PartStore.Content bundle = parts.find(source, RunRecord.Part.WORK).orElseThrow(Bodies::notFound);
        byte[] line = parts.work(source).orElseThrow(Bodies::notFound).toLine();
        OutputStream out = Bodies.download(request, line.length + bundle.bytes());
        out.write(line);
        parts.copy(bundle, 0, bundle.bytes(), out);
    }

    private PartStore.Grant grant(Context request, Predicate<PartStore.Grant> allows) {
        return parts.grantOf(Callers.tokenOf(request))
                .filter(allows)
                .orElseThrow(() -> new ForbiddenResponse(
                        "the token does not allow this, or its run is not known yet or has ended"));
    }
}
