package dev.postern.sinks;

import dev.postern.common.RunFailure;
import dev.postern.common.net.Origin;
import dev.postern.common.net.ProxyAndTrust;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Map;

/** One POST to an event. */
record HttpSink(URI url, Map<String, String> headers, ProxyAndTrust route) implements Sink {
    private static final Duration SILENCE = Duration.ofSeconds(10);

    @Override
    public String name() {
        return Origin.of(url).toString();
    }

    @Override
    public void send(byte[] event) throws IOException, RunFailure {
        HttpURLConnection call = route.post(url, event.length, SILENCE);
        headers.forEach(call::setRequestProperty);
        int status;
        try {
            try (OutputStream out = call.getOutputStream()) {
                out.write(event);
            }
            status = call.getResponseCode();
        } catch (HttpRetryException e) {
            status = e.responseCode();
        }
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
