package dev.postern.forge.http;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An HTTP request with an optional JSON body. */
public record ForgeRequest(
        String method,
        URI url,
        Map<String, String> headers,
        @Nullable Object body) {
    public static ForgeRequest get(URI url) {
        return new ForgeRequest("GET", url, Map.of(), null);
    }

    public static ForgeRequest delete(URI url) {
        return new ForgeRequest("DELETE", url, Map.of(), null);
    }

    public static ForgeRequest post(URI url, Object body) {
        return new ForgeRequest("POST", url, Map.of("Content-Type", "application/json"), body);
    }

    public static ForgeRequest patch(URI url, Object body) {
        return new ForgeRequest("PATCH", url, Map.of("Content-Type", "application/json"), body);
    }

    public ForgeRequest with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new ForgeRequest(method, url, more, body);
    }

    public ForgeRequest authorized(String authorization) {
        return with("Authorization", authorization);
    }

    ForgeRequest at(URI elsewhere) {
        return new ForgeRequest(method, elsewhere, headers, body);
    }

    /** Leaves out the headers, which contain a credential. */
    @Override
    public String toString() {
        return method + " " + url;
    }
}
