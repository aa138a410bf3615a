package dev.postern.gateway.model;

import com.sun.net.httpserver.HttpServer;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.sinks.EventLog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The loopback HTTP server that takes the agent's model calls. */
public final class ModelServer {
    /** Further calls wait in a queue. */
    private static final int PARALLEL_CALLS = 16;

    /** How long to wait for the replies that are still arriving when the agent has ended. */
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(5);

    private final HttpServer server;
    private final TokenBudget budget;
    private final String keyVariable;

    private ModelServer(HttpServer server, TokenBudget budget, String keyVariable) {
        this.server = server;
        this.budget = budget;
        this.keyVariable = keyVariable;
    }

    /** @param failRun receives the reason if the run cannot go on, for example because its budget is used up */
    public static ModelServer start(
            GatewayPlan plan, GatewayMessage.Hello hello, ModelKeys keys, EventLog log, Consumer<String> failRun)
            throws RunFailure, IOException {
        Upstream upstream = new Upstream(keys.baseUrl(), new ProxyAndTrust(hello.network()));
        RequestFilter filter =
                new RequestFilter(Provider.of(plan.api()), Pattern.compile(hello.allowedModels()), plan.allowsWeb());
        TokenBudget budget = new TokenBudget(plan.maxTokens(), plan.maxTurns(), log, failRun);

        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", new ModelProxy(filter, upstream, keys, budget, log));
        server.setExecutor(Executors.newFixedThreadPool(PARALLEL_CALLS));
        server.start();
        return new ModelServer(server, budget, keys.keyVariable());
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    /** The variable that held the model's key. */
    public String keyVariable() {
        return keyVariable;
    }

    /** Takes no more calls, and returns the run's total usage. */
    public Event.Usage stop() {
        server.stop(0);
        return budget.close(DRAIN_TIMEOUT);
    }
}
