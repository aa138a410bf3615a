package dev.postern.gateway.model;

import dev.postern.common.net.Origin;
import dev.postern.common.net.ProxyAndTrust;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;

/** The one server that the model calls go to. */
record Upstream(URI baseUrl, ProxyAndTrust proxyAndTrust) {
    /** As long as the providers allow for a call that does not stream. */
    private static final Duration READ_TIMEOUT = Duration.ofMinutes(10);

    Origin origin() {
        return Origin.of(baseUrl);
    }

    HttpURLConnection post(String target, long bytes) throws IOException {
        return proxyAndTrust.post(URI.create(baseUrl + target), bytes, READ_TIMEOUT);
    }
}
