package dev.postern.archive.api;

import dev.postern.archive.store.PartStore;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.StoredWork;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import io.javalin.http.LengthRequiredResponse;
import io.javalin.http.NotFoundResponse;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Reads the bodies of requests within their limits, and writes those of responses. */
final class Bodies {
    private static final int MAX_JSON_BYTES = 16 << 20;

    /** The room for the line of JSON that precedes a bundle. */
    private static final int DESCRIPTION_BYTES = 1 << 20;

    private Bodies() {}

    /** A body that is too large is refused before any of it is read. */
    static InputStream atMost(long maxBytes, Context request) {
        long bytes = request.req().getContentLengthLong();
        if (bytes < 0) {
            throw new LengthRequiredResponse("the request needs a Content-Length");
        }
        if (bytes > maxBytes) {
            throw new ContentTooLargeResponse("the body is " + Text.pastLimit(maxBytes, "bytes"));
        }
        return request.bodyInputStream();
    }

    static <T> T json(Context request, Class<T> type) throws IOException {
        return Json.MAPPER.readValue(atMost(MAX_JSON_BYTES, request), type);
    }

    static void storeWork(Context request, PartStore parts, String uid) throws IOException {
        InputStream body = new BufferedInputStream(atMost(ArchiveAccess.MAX_PART_BYTES + DESCRIPTION_BYTES, request));
        StoredWork work = StoredWork.readLine(body)
                .orElseThrow(() -> new BadRequestResponse("the first line does not describe kept work"));
        parts.replace(uid, RunRecord.Part.WORK, body, true, work);
    }

    static void send(Context request, Object value) {
        request.contentType("application/json").result(Json.write(value));
    }

    /** The headers keep a browser from rendering an agent's text as a page. */
    static OutputStream download(Context request, long bytes) throws IOException {
        request.contentType("application/octet-stream")
                .header("X-Content-Type-Options", "nosniff")
                .res()
                .setContentLengthLong(bytes);
        return request.res().getOutputStream();
    }

    static NotFoundResponse notFound() {
        return new NotFoundResponse("the archive has no such record");
    }
}
