package dev.postern.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.postern.cli.output.ErrorMessages;
import dev.postern.client.archive.ArchiveReader;
import dev.postern.client.archive.ServiceProxy;
import dev.postern.common.net.JdkNetworking;
import dev.postern.common.net.Urls;
import dev.postern.common.text.Text;
import dev.postern.protocol.archive.ConsoleHttp;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes the archive's pages to a browser on this machine. The browser never gets a token of the cluster. */
final class ConsoleProxy implements AutoCloseable {
    private static final int MAX_FORM_BYTES = 16 << 10;
    private static final int MAX_MESSAGE_CHARS = 600;

    /** The pattern excludes {@code ..}, which could lead from the archive to another path of the API server. */
    private static final Pattern PAGE = Pattern.compile("/|/(runs|campaigns|spending|setup|assets)(/\\w[\\w.-]*)*");

    private static final List<String> RESPONSE_HEADERS = List.of(
            "Content-Security-Policy",
            "Referrer-Policy",
            "Cross-Origin-Opener-Policy",
            "Cross-Origin-Resource-Policy",
            "HX-Refresh");

    private final HttpServer server;
    private final LocalSessions sessions;
    private final ServiceProxy archive;
    private final ConsoleActions actions;

    /** The result of the last action, until a page has shown it. */
    private final AtomicReference<ConsoleActions.@Nullable Result> lastResult = new AtomicReference<>();

    ConsoleProxy(int port, ServiceProxy archive, ConsoleActions actions) throws IOException {
        this.archive = archive;
        this.actions = actions;
        this.server = HttpServer.create(new InetSocketAddress(JdkNetworking.loopback(), port), 0);
        this.sessions = new LocalSessions(server.getAddress().getPort(), InstantSource.system());
        server.createContext("/", this::handle);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
    }

    LocalSessions sessions() {
        return sessions;
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            try {
                route(exchange);
            } catch (ArchiveReader.Denied e) {
                sendText(exchange, HttpURLConnection.HTTP_FORBIDDEN, ErrorMessages.describe(e));
            } catch (ArchiveReader.Unavailable | KubernetesClientException e) {
                exchange.getResponseHeaders().set("Refresh", "3");
                sendText(
                        exchange,
                        HttpURLConnection.HTTP_UNAVAILABLE,
                        "This page will try again by itself, because " + ErrorMessages.describe(e));
            } catch (IllegalArgumentException _) {
                sendText(exchange, HttpURLConnection.HTTP_BAD_REQUEST, "The request is malformed.");
            }
        }
    }

    private void route(HttpExchange exchange) throws IOException {
        Headers headers = exchange.getRequestHeaders();
        String path = exchange.getRequestURI().getRawPath();
        if (!sessions.isForThisHost(headers)) {
            sendText(
                    exchange,
                    HttpURLConnection.HTTP_FORBIDDEN,
                    "Open the link that kubectl agent console has printed.");
        } else if (path.equals(LocalSessions.SIGN_IN)) {
            signIn(exchange);
        } else if (!sessions.isSignedIn(headers)) {
            sendNotSignedIn(exchange);
        } else if (exchange.getRequestMethod().equals("POST")) {
            act(exchange, path);
        } else if (PAGE.matcher(path).matches()) {
            forward(exchange, path);
        } else {
            sendText(exchange, HttpURLConnection.HTTP_NOT_FOUND, "There is no such page.");
        }
    }

    private void signIn(HttpExchange exchange) throws IOException {
        Map<String, String> query =
                fieldsOf(requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
        Optional<String> cookie = sessions.signIn(query.getOrDefault("key", ""));
        if (cookie.isEmpty()) {
            sendNotSignedIn(exchange);
            return;
        }
        exchange.getResponseHeaders().set("Set-Cookie", cookie.get());
        redirect(exchange, Urls.localPathOrRoot(query.get("next")));
    }

    private void act(HttpExchange exchange, String path) throws IOException {
        if (!sessions.isFromOwnPage(exchange.getRequestHeaders())) {
            sendText(
                    exchange,
                    HttpURLConnection.HTTP_FORBIDDEN,
                    "Nothing was done, because this form was sent from another site.");
            return;
        }
        ConsoleActions.Result result = actions.carryOut(
                        path, fieldsOf(new String(exchange.getRequestBody().readNBytes(MAX_FORM_BYTES), UTF_8)))
                .orElse(null);
        if (result == null) {
            sendText(
                    exchange,
                    HttpURLConnection.HTTP_NOT_FOUND,
                    "There is no such action in the namespace " + actions.namespace() + ".");
            return;
        }
        lastResult.set(result);
        redirect(exchange, result.next());
    }

    private void forward(HttpExchange exchange, String path) throws IOException {
        Map<String, String> headers = new HashMap<>(Map.of(ConsoleHttp.CONTENT_TYPE.header(), "any"));
        if (exchange.getRequestHeaders().containsKey("HX-Request")) {
            headers.put("HX-Request", "true");
        } else if (!path.startsWith("/assets/")) {
            Optional.ofNullable(lastResult.getAndSet(null))
                    .ifPresent(result -> headers.put(
                            (result.succeeded() ? ConsoleHttp.NOTICE : ConsoleHttp.ERROR).header(),
                            URLEncoder.encode(Text.truncate(result.message(), MAX_MESSAGE_CHARS), UTF_8)));
        }
        String query = exchange.getRequestURI().getRawQuery();
        HttpResponse<byte[]> response = archive.send(path + (query == null ? "" : "?" + query), headers);
        RESPONSE_HEADERS.forEach(name -> response.headers(name)
                .forEach(value -> exchange.getResponseHeaders().add(name, value)));
        exchange.getResponseHeaders()
                .set(
                        "Cache-Control",
                        path.startsWith("/assets/") && response.isSuccessful() ? "max-age=300" : "no-store");
        send(
                exchange,
                response.code(),
                requireNonNullElse(response.header(ConsoleHttp.CONTENT_TYPE.header()), "text/plain"),
                ServiceProxy.bodyOf(response));
    }

    private static Map<String, String> fieldsOf(String encoded) {
        return Stream.of(encoded.split("&"))
                .map(field -> field.split("=", 2))
                .filter(field -> field.length == 2)
                .collect(toMap(field -> field[0], field -> URLDecoder.decode(field[1], UTF_8), (first, _) -> first));
    }

    private static void redirect(HttpExchange exchange, String page) throws IOException {
        exchange.getResponseHeaders().set("Location", page);
        exchange.sendResponseHeaders(HttpURLConnection.HTTP_SEE_OTHER, -1);
    }

    private static void sendNotSignedIn(HttpExchange exchange) throws IOException {
        sendText(
                exchange,
                HttpURLConnection.HTTP_UNAUTHORIZED,
                "You are not signed in, or your session has ended. Open the link that kubectl agent console has printed.");
    }

    private static void sendText(HttpExchange exchange, int status, String text) throws IOException {
        send(exchange, status, "text/plain; charset=utf-8", text.getBytes(UTF_8));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
