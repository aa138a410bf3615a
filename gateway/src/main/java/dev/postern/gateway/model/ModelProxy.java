package dev.postern.gateway.model;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.gateway.budget.ModelRequest;
import dev.postern.gateway.budget.RunBudget;
import dev.postern.gateway.http.LocalServer;
import dev.postern.gateway.http.RequestFiles;
import dev.postern.sinks.EventLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Handles a model call: it filters the request, waits for room in the budget, and has it forwarded. */
final class ModelProxy implements HttpHandler {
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
        FileChannel body = REQUEST_FILES.get();
        try {
            if (!RequestFiles.receive(exchange, body)) {
                throw new RequestRefused(413, RequestFiles.TOO_LARGE);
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
            return RequestFiles.create();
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
