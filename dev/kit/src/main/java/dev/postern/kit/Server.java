package dev.postern.kit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** An HTTP server for tests. It records each request and answers it with a {@link Handler}. */
public final class Server implements AutoCloseable {
    public static final ObjectMapper JSON = new ObjectMapper();

    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(25_000, 30_000));

    private final HttpServer server;
    private final List<Request> requests = Collections.synchronizedList(new ArrayList<>());

    /** @param body the bytes as ISO 8859-1 text, so that binary content is preserved */
    public record Request(String method, URI uri, Headers headers, String body) {
        public String text() {
            return new String(body.getBytes(ISO_8859_1), UTF_8);
        }

        public JsonNode json() {
            try {
                return JSON.readTree(text());
            } catch (JsonProcessingException e) {
                throw new UncheckedIOException(e);
            }
        }

        public String header(String name) {
            return requireNonNullElse(headers.getFirst(name), "");
        }

        public Map<String, String> query() {
            return Stream.ofNullable(uri.getRawQuery())
                    .flatMap(query -> Stream.of(query.split("&")))
                    .map(pair -> pair.split("=", 2))
                    .collect(
                            Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[pair.length - 1], UTF_8)));
        }
    }

    /** @param body the bytes as ISO 8859-1 text, so that binary content is preserved */
    public record Response(int status, Map<String, String> headers, String body) {
        public static Response text(int status, String contentType, String text) {
            return new Response(
                    status, Map.of("Content-Type", contentType), new String(text.getBytes(UTF_8), ISO_8859_1));
        }

        public static Response json(int status, Object value) {
            return text(status, "application/json", JSON.valueToTree(value).toString());
        }

        public static Response redirect(int status, String location) {
            return new Response(status, Map.of("Location", location), "");
        }
    }

    public interface Handler {
        Response handle(Request request) throws IOException;
    }

    public Server(Handler handler) {
        this("127.0.0.1", 0, handler);
    }

    public Server(String address, int port, Handler handler) {
        this(address, port, null, handler);
    }

    public Server(String address, int port, @Nullable SSLContext tls, Handler handler) {
        try {
            server = tls == null ? HttpServer.create() : createHttpsServer(tls);
            server.bind(new InetSocketAddress(address, port), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", exchange -> serve(exchange, handler));
        server.start();
    }

    private static HttpServer createHttpsServer(SSLContext tls) throws IOException {
        HttpsServer secure = HttpsServer.create();
        secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        return secure;
    }

    private void serve(HttpExchange exchange, Handler handler) throws IOException {
        Request request = new Request(
                exchange.getRequestMethod(),
                exchange.getRequestURI(),
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1));
        requests.add(request);
        Response response = handler.handle(request);
        try (exchange) {
            byte[] body = response.body().getBytes(ISO_8859_1);
            response.headers().forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    /**
     * Returns an unused port below the ephemeral range, so that no outgoing connection takes it before the caller
     * listens. It probes by connecting and not by binding, because a process that another thread starts could inherit a
     * bound socket for a moment.
     */
    public static int freePort() {
        while (true) {
            int port = NEXT_PORT.getAndIncrement();
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
            } catch (IOException _) {
                return port;
            }
        }
    }

    public String url() {
        return (server instanceof HttpsServer ? "https://" : "http://")
                + server.getAddress().getHostString() + ":"
                + server.getAddress().getPort();
    }

    public List<Request> requests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
