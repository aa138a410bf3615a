package dev.postern.forge;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An HTTP request with an optional JSON body. */
record Request(
        String method,
        URI url,
        Map<String, String> headers,
        @Nullable Object body) {
    static Request get(URI url) {
        return new Request("GET", url, Map.of(), null);
    }

    static Request delete(URI url) {
        return new Request("DELETE", url, Map.of(), null);
    }

    static Request post(URI url, Object body) {
        return new Request("POST", url, Map.of("Content-Type", "application/json"), body);
    }

    static Request patch(URI url, Object body) {
        return new Request("PATCH", url, Map.of("Content-Type", "application/json"), body);
    }

    Request with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Request(method, url, more, body);
    }

    Request authorized(String authorization) {
        return with("Authorization", authorization);
    }

    Request at(URI elsewhere) {
        return new Request(method, elsewhere, headers, body);
    }

    /** Without the headers, which hold a credential. */
    @Override
    public String toString() {
        return method + " " + url;
    }
}
