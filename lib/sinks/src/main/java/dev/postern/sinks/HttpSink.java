package dev.postern.sinks;

import dev.postern.common.RunFailure;
import dev.postern.common.net.Origin;
import dev.postern.common.net.ProxyAndTrust;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Map;

/** Sends each event in a POST of its own. */
record HttpSink(URI url, Map<String, String> headers, ProxyAndTrust proxyAndTrust) implements Sink {
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(10);

    @Override
    public String name() {
        return Origin.of(url).toString();
    }

    @Override
    public void send(byte[] event) throws IOException, RunFailure {
        HttpURLConnection call = proxyAndTrust.post(url, event.length, READ_TIMEOUT);
        headers.forEach(call::setRequestProperty);
        try (OutputStream out = call.getOutputStream()) {
            out.write(event);
        }
        int status = ProxyAndTrust.statusOf(call);
        if (status / 100 == 2) {
            // Closed and not disconnected, so that the next event finds the connection open.
            call.getInputStream().close();
            return;
        }
        call.disconnect();
        if (status >= 500 || status == 408 || status == 429) {
            throw new IOException("HTTP " + status);
        }
        throw new RunFailure("HTTP " + status);
    }
}
