package dev.postern.kit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** {@link McpStandIn} over the transport {@code sse}, which answers each request in a stream that stays open. */
public final class McpSseStandIn implements AutoCloseable {
    private final HttpServer server;
    private final List<OutputStream> sessions = new CopyOnWriteArrayList<>();

    public McpSseStandIn(String address) throws IOException {
        server = HttpServer.create(new InetSocketAddress(address, 0), 0);
        server.createContext("/sse", this::openSession);
        server.createContext("/messages", this::answer);
        server.start();
    }

    public String url() {
        return "http://" + server.getAddress().getHostString() + ":"
                + server.getAddress().getPort() + "/sse";
    }

    private void openSession(HttpExchange exchange) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
        exchange.sendResponseHeaders(200, 0);
        sessions.add(exchange.getResponseBody());
        send(sessions.getLast(), "endpoint", "/messages?" + (sessions.size() - 1));
    }

    private void answer(HttpExchange exchange) throws IOException {
        Server.Response response = McpStandIn.handle(new Server.Request(
                "POST",
                exchange.getRequestURI(),
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1)));
        exchange.sendResponseHeaders(202, -1);
        exchange.close();
        if (response.status() == 200) {
            send(sessions.get(Integer.parseInt(exchange.getRequestURI().getQuery())), "message", response.body());
        }
    }

    private static void send(OutputStream session, String event, String data) throws IOException {
        session.write(("event: " + event + "\r\ndata: " + data + "\r\n\r\n").getBytes(ISO_8859_1));
        session.flush();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
