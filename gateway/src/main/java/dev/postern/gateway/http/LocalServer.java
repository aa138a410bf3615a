package dev.postern.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.postern.common.net.JdkNetworking;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;

/**
 * An HTTP server on the loopback interface. Every container of the pod can connect to it, so it answers only below a path
 * that cannot be guessed.
 */
public final class LocalServer {
    private final HttpServer server;

    public LocalServer(Executor executor) throws IOException {
        server = HttpServer.create(new InetSocketAddress(JdkNetworking.loopback(), 0), 0);
        server.setExecutor(executor);
        server.start();
    }

    /** Returns the handler's address. */
    public URI serve(HttpHandler handler) {
        String path = "/" + UUID.randomUUID();
        server.createContext(path, handler);
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
    }

    /** Returns the request's path and query, without the handler's own path. */
    public static String targetOf(HttpExchange exchange) {
        return exchange.getRequestURI()
                .toString()
                .replaceFirst("^" + exchange.getHttpContext().getPath(), "");
    }

    /** Gives the agent's reply those of the server's headers whose names match, in place of any that it had. */
    public static void copyReplyHeaders(HttpURLConnection from, HttpExchange to, Pattern names, KeyRedactor redactor) {
        to.getResponseHeaders().clear();
        from.getHeaderFields().forEach((name, values) -> {
            if (name != null && names.matcher(name).matches()) {
                to.getResponseHeaders().set(name, redactor.apply(String.join(",", values)));
            }
        });
    }

    public static void respond(HttpExchange exchange, int status, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        boolean empty = bytes.length == 0 || exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(status, empty ? -1 : bytes.length);
        if (!empty) {
            exchange.getResponseBody().write(bytes);
        }
    }

    public void stop() {
        server.stop(0);
    }
}
