package dev.postern.gateway.model;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.gateway.budget.ModelRequest;
import dev.postern.gateway.budget.RunBudget;
import dev.postern.gateway.http.LocalServer;
import dev.postern.sinks.EventLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Handles a model call: it filters the request, waits for room in the budget, and has it forwarded. */
final class ModelProxy implements HttpHandler {
    /** The largest request that Anthropic accepts. */
    private static final long MAX_REQUEST_BYTES = 32 << 20;

    private static final int MAX_LOGGED_REFUSALS = 50;

    private static final ThreadLocal<FileChannel> REQUEST_FILES = ThreadLocal.withInitial(ModelProxy::newRequestFile);

    private final RequestFilter filter;
    private final RunBudget budget;
    private final Forwarder forwarder;
    private final EventLog log;
    private final AtomicInteger refusals = new AtomicInteger();

    ModelProxy(RequestFilter filter, RunBudget budget, Forwarder forwarder, EventLog log) {
        this.filter = filter;
        this.budget = budget;
        this.forwarder = forwarder;
        this.log = log;
    }

    /** An exception leaves the exchange unfinished, so that a reply which broke off does not look complete. */
    @Override
    public void handle(HttpExchange exchange) throws IOException {
        // The request goes into a file, because all of it must be checked before any is sent, and it may be larger than
        // the heap.
        FileChannel body = REQUEST_FILES.get();
        try {
            if (body.transferFrom(Channels.newChannel(exchange.getRequestBody()), 0, MAX_REQUEST_BYTES + 1)
                    > MAX_REQUEST_BYTES) {
                throw new RequestRefused(413, "the request is past the limit of 32 MiB");
            }
            RequestFilter.Target target = filter.target(exchange.getRequestMethod(), LocalServer.targetOf(exchange));
            ModelRequest request = filter.check(target, body);
            try (RunBudget.Call inBudget = budget.admit(request)) {
                forwarder.forward(new Forwarder.Call(exchange, target, body, request, inBudget));
            }
        } catch (RunBudget.Stopped stopped) {
            refuse(exchange, RequestRefused.forbidden(RunFailure.describe(stopped)));
        } catch (RequestRefused refusal) {
            refuse(exchange, refusal);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            body.truncate(0);
        }
        exchange.close();
    }

    private static FileChannel newRequestFile() {
        try {
            return FileChannel.open(
                    Files.createTempFile("request", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The clients of every supported API find the message in this format. */
    private void refuse(HttpExchange exchange, RequestRefused refusal) throws IOException {
        String message = "Postern's gateway: " + refusal.getMessage();
        if (refusals.incrementAndGet() <= MAX_LOGGED_REFUSALS) {
            log.line(Json.write(message));
        }
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        LocalServer.respond(
                exchange,
                refusal.status(),
                Json.write(Map.of(
                        "type",
                        "error",
                        "error",
                        Map.of("type", "gateway_error", "code", refusal.status(), "message", message))));
    }
}
