package dev.postern.common.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;

/** Calls the archive, which is in the cluster and is never reached through a proxy. */
public record ArchiveHttp(URI url, String token) {
    /** The API server's service proxy drops {@code Authorization}. */
    public static final String TOKEN_HEADER = "X-Postern-Token";

    public static final String API = "/api/v1";

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(15);

    /** Writing a body of this size never blocks. */
    private static final int SOCKET_BUFFER_BYTES = 16 << 10;

    /** The archive has answered with an error. */
    public static final class Refused extends IOException {
        private final int status;

        public Refused(int status, String body) {
            super("the archive answered HTTP " + status + ": " + Text.truncate(Text.singleLine(body), 300));
            this.status = status;
        }

        public int status() {
            return status;
        }
    }

    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    public InputStream get(String path) throws IOException {
        return answer(open(path));
    }

    public String post(String path, Object json) throws IOException {
        byte[] body = Json.write(json).getBytes(UTF_8);
        return post(path, body.length, out -> out.write(body));
    }

    /** The body is streamed. */
    public String post(String path, long bytes, Body body) throws IOException {
        HttpURLConnection call = open(path);
        call.setDoOutput(true);
        call.setFixedLengthStreamingMode(bytes);
        call.setRequestProperty("Content-Type", "application/octet-stream");
        try (OutputStream out = bytes > SOCKET_BUFFER_BYTES
                ? new WatchedOutputStream(call.getOutputStream(), READ_TIMEOUT, call::disconnect)
                : call.getOutputStream()) {
            body.writeTo(out);
        }
        try (InputStream in = answer(call)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private HttpURLConnection open(String path) throws IOException {
        HttpURLConnection call =
                (HttpURLConnection) url.resolve(API + path).toURL().openConnection(Proxy.NO_PROXY);
        call.setInstanceFollowRedirects(false);
        call.setConnectTimeout(Math.toIntExact(CONNECT_TIMEOUT.toMillis()));
        call.setReadTimeout(Math.toIntExact(READ_TIMEOUT.toMillis()));
        call.setRequestProperty(TOKEN_HEADER, token);
        return call;
    }

    private static InputStream answer(HttpURLConnection call) throws IOException {
        int status = ProxyAndTrust.statusOf(call);
        if (status / 100 == 2) {
            return call.getInputStream();
        }
        try (InputStream error = requireNonNullElse(call.getErrorStream(), InputStream.nullInputStream())) {
            throw new Refused(status, new String(error.readNBytes(1000), UTF_8));
        }
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
