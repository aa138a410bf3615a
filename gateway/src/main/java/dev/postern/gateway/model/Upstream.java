package dev.postern.gateway.model;

import dev.postern.common.RunFailure;
import dev.postern.common.net.BaseUrl;
import dev.postern.common.net.Origin;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.protocol.model.ModelTimeout;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.UnknownHostException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLHandshakeException;

/** The one server that the model calls go to. */
final class Upstream {
    /** A cluster's DNS often fails for a moment, above all for a pod that has just started. */
    private static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(5);

    private static final Duration LOOKUP_PAUSE = Duration.ofMillis(500);

    private final BaseUrl baseUrl;
    private final ProxyAndTrust proxyAndTrust;

    /** A server that has never been reached has the wrong address or is blocked, and the CLI would retry it for minutes. */
    private final AtomicInteger connectAttemptsLeft = new AtomicInteger(4);

    static final class Unreachable extends Exception {
        private final boolean isFinal;

        private Unreachable(String reason, boolean isFinal) {
            super(reason, null, false, false);
            this.isFinal = isFinal;
        }

        boolean isFinal() {
            return isFinal;
        }
    }

    Upstream(BaseUrl baseUrl, ProxyAndTrust proxyAndTrust) {
        this.baseUrl = baseUrl;
        this.proxyAndTrust = proxyAndTrust;
    }

    Origin origin() {
        return Origin.of(baseUrl.root());
    }

    /** Returns once the whole request is sent. */
    HttpURLConnection post(String target, Map<String, String> headers, FileChannel body)
            throws Unreachable, InterruptedException {
        Instant lookupDeadline = Instant.now().plus(LOOKUP_TIMEOUT);
        while (true) {
            try {
                return postOnce(target, headers, body);
            } catch (IOException e) {
                if (!(e instanceof UnknownHostException) || Instant.now().isAfter(lookupDeadline)) {
                    throw new Unreachable(
                            origin() + " could not be reached: " + RunFailure.describe(e) + adviceFor(e),
                            connectAttemptsLeft.decrementAndGet() <= 0);
                }
                Thread.sleep(LOOKUP_PAUSE);
            }
        }
    }

    private HttpURLConnection postOnce(String target, Map<String, String> headers, FileChannel body)
            throws IOException {
        HttpURLConnection call =
                proxyAndTrust.post(baseUrl.resolve(target), body.size(), ModelTimeout.SILENCE.duration());
        headers.forEach(call::setRequestProperty);
        try (OutputStream out = call.getOutputStream()) {
            connectAttemptsLeft.set(Integer.MAX_VALUE);
            Channels.newInputStream(body.position(0)).transferTo(out);
        }
        return call;
    }

    private static String adviceFor(IOException failure) {
        return switch (failure) {
            case SSLHandshakeException _ -> "; put a private CA into the chart's network.caBundle";
            case UnknownHostException _ -> " is not a known host name";
            default -> "";
        };
    }
}
