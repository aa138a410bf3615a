package dev.postern.gateway.mcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.postern.common.RunFailure;
import dev.postern.common.net.Origin;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.gateway.http.KeyRedactor;
import dev.postern.gateway.http.LocalServer;
import dev.postern.gateway.http.RequestFiles;
import dev.postern.gateway.http.TeeStream;
import dev.postern.protocol.plan.McpServer;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes the agent's requests on to one MCP server, with its headers. The agent cannot choose another URL for them. */
final class McpRelay implements HttpHandler {
    private static final Pattern REQUEST_HEADERS =
            Pattern.compile("(?i)accept|content-type|last-event-id|user-agent|mcp-[\\w-]+");
    private static final Pattern REPLY_HEADERS = Pattern.compile("(?i)content-type|retry-after|mcp-[\\w-]+");
    private static final Pattern DATA_LINE = Pattern.compile("data: ?(\\S+)");
    private static final int MAX_OPEN_CALLS = 64;
    private static final int MAX_ENDPOINT_EVENT_CHARS = 8 << 10;

    private final McpServer server;
    private final McpCredentials credentials;
    private final ProxyAndTrust network;
    /** The threads of the calls that are open, oldest first. */
    private final Deque<Thread> calls = new ArrayDeque<>();

    /** The thread of the latest GET, which is the session's own stream. */
    private @Nullable Thread stream;

    /** The addresses that an SSE server has named for its open sessions, by what the agent is given in their place. */
    private final Map<String, URI> endpoints = new ConcurrentHashMap<>();

    McpRelay(McpServer server, McpCredentials credentials, ProxyAndTrust network) {
        this.server = server;
        this.credentials = credentials;
        this.network = network;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        String target = LocalServer.targetOf(exchange);
        URI url = target.isEmpty() ? URI.create(server.target()) : endpoints.get(target);
        if (url == null || !exchange.getRequestMethod().matches("GET|POST|DELETE")) {
            LocalServer.respond(exchange, 404, "");
        } else {
            beginCall(exchange.getRequestMethod());
            try {
                relay(exchange, url);
            } catch (RunFailure e) {
                LocalServer.respond(exchange, 502, "Postern's gateway: " + e.explanation());
            } finally {
                endCall();
            }
        }
        exchange.close();
    }

    /** A call that the agent has abandoned stays open while the server is silent, so the oldest makes room for a new one. */
    private synchronized void beginCall(String method) {
        stream = method.equals("GET") ? Thread.currentThread() : stream;
        calls.add(Thread.currentThread());
        if (calls.size() > MAX_OPEN_CALLS) {
            Thread oldest = calls.stream()
                    .filter(call -> !call.equals(stream))
                    .findFirst()
                    .orElseThrow();
            calls.remove(oldest);
            oldest.interrupt();
        }
    }

    private synchronized void endCall() {
        calls.remove(Thread.currentThread());
    }

    private void relay(HttpExchange exchange, URI url) throws RunFailure, IOException {
        Map<String, String> headers = credentials.headers();
        KeyRedactor redactor = new KeyRedactor(credentials.secretsIn(headers));
        HttpURLConnection call = send(exchange, url, headers);
        int status = ProxyAndTrust.statusOf(call);
        LocalServer.copyReplyHeaders(call, exchange, REPLY_HEADERS, redactor);
        String session = "/" + UUID.randomUUID();
        try (InputStream reply = status < 400
                ? call.getInputStream()
                : requireNonNullElse(call.getErrorStream(), InputStream.nullInputStream())) {
            exchange.sendResponseHeaders(status, status == 204 || call.getContentLengthLong() == 0 ? -1 : 0);
            OutputStream agent = new FlushingStream(exchange.getResponseBody());
            agent.flush();
            if (server.transport() == McpServer.Transport.SSE
                    && status == 200
                    && exchange.getRequestMethod().equals("GET")) {
                endpoints.put(session, readEndpoint(reply, url));
                agent.write(
                        ("event: endpoint\ndata: " + exchange.getHttpContext().getPath() + session + "\n\n")
                                .getBytes(ISO_8859_1));
            }
            new TeeStream(reply, agent, redactor).transferTo(OutputStream.nullOutputStream());
        } finally {
            endpoints.remove(session);
        }
    }

    /** It follows one redirect within the server, since many servers add a slash to their path in that way. */
    private HttpURLConnection send(HttpExchange exchange, URI url, Map<String, String> headers) throws RunFailure {
        try (FileChannel body = RequestFiles.create()) {
            if (!RequestFiles.receive(exchange, body)) {
                throw new RunFailure(RequestFiles.TOO_LARGE);
            }
            HttpURLConnection call = sendOnce(exchange, url, headers, body);
            int status = ProxyAndTrust.statusOf(call);
            if (status != 307 && status != 308) {
                return call;
            }
            call.disconnect();
            URI location = onSameServer(url, requireNonNullElse(call.getHeaderField("Location"), ""));
            return sendOnce(exchange, location, headers, body);
        } catch (IOException e) {
            throw new RunFailure("the MCP server " + server.name() + " could not be reached", e);
        }
    }

    private HttpURLConnection sendOnce(HttpExchange exchange, URI url, Map<String, String> headers, FileChannel body)
            throws IOException {
        boolean hasBody = exchange.getRequestMethod().equals("POST");
        HttpURLConnection call =
                hasBody ? network.post(url, body.size(), Duration.ZERO) : network.open(url, Duration.ZERO);
        call.setRequestMethod(exchange.getRequestMethod());
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (REQUEST_HEADERS.matcher(name).matches()) {
                call.setRequestProperty(name, String.join(",", values));
            }
        });
        headers.forEach(call::setRequestProperty);
        if (hasBody) {
            try (OutputStream out = call.getOutputStream()) {
                Channels.newInputStream(body.position(0)).transferTo(out);
            }
        }
        return call;
    }

    /** The first event of an SSE server names the address to which the session's messages go. */
    private URI readEndpoint(InputStream reply, URI url) throws IOException {
        StringBuilder line = new StringBuilder();
        String endpoint = null;
        for (int chars = 0, next; chars < MAX_ENDPOINT_EVENT_CHARS && (next = reply.read()) >= 0; chars++) {
            if (next == '\n') {
                if (endpoint != null && line.isEmpty()) {
                    return onSameServer(url, endpoint);
                }
                Matcher data = DATA_LINE.matcher(line);
                endpoint = endpoint == null && data.matches() ? data.group(1) : endpoint;
                line.setLength(0);
            } else if (next != '\r') {
                line.append((char) next);
            }
        }
        throw new IOException("it named no endpoint");
    }

    private static URI onSameServer(URI url, String reference) throws IOException {
        try {
            return Optional.of(url.resolve(reference))
                    .filter(other -> Origin.of(other).equals(Origin.of(url)))
                    .orElseThrow(
                            () -> new IOException("it refers to another server, which is not sent its credentials"));
        } catch (IllegalArgumentException _) {
            throw new IOException("it refers to an invalid address");
        }
    }

    /** An event must not wait in a buffer. */
    private static final class FlushingStream extends FilterOutputStream {
        FlushingStream(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (length > 0) {
                out.write(bytes, offset, length);
                out.flush();
            }
        }
    }
}
