package dev.postern.gateway.model;

import com.sun.net.httpserver.HttpServer;
import dev.postern.common.RunFailure;
import dev.postern.common.net.JdkNetworking;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.gateway.budget.PriceList;
import dev.postern.gateway.budget.RunBudget;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.ModelCredentials;
import dev.postern.sinks.EventLog;
import java.io.IOException;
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
    private final RunBudget budget;
    private final String keyVariable;

    private ModelServer(HttpServer server, RunBudget budget, String keyVariable) {
        this.server = server;
        this.budget = budget;
        this.keyVariable = keyVariable;
    }

    /** @param failRun receives the reason if the run cannot go on, for example because its budget is used up */
    public static ModelServer start(
            GatewayPlan plan, GatewayMessage.Hello hello, ModelKeys keys, EventLog log, Consumer<String> failRun)
            throws RunFailure, IOException {
        ModelCredentials credentials = keys.credentials();
        Upstream upstream = new Upstream(credentials.baseUrl(), new ProxyAndTrust(hello.network()));
        RequestFilter filter = new RequestFilter(
                Provider.of(plan.api()),
                Pattern.compile(hello.allowedModels().own()),
                Pattern.compile(hello.allowedModels().helpers()),
                plan.allowsWeb());
        PriceList prices = new PriceList(plan.prices());
        RunBudget budget = new RunBudget(plan.limits(), prices, log, failRun);
        Forwarder forwarder =
                new Forwarder(filter, upstream, keys, prices, budget, log, Duration.ofSeconds(plan.overloadSeconds()));

        HttpServer server = HttpServer.create(new InetSocketAddress(JdkNetworking.loopback(), 0), 0);
        server.createContext("/", new ModelProxy(filter, budget, forwarder, log));
        server.setExecutor(Executors.newFixedThreadPool(PARALLEL_CALLS));
        server.start();
        return new ModelServer(server, budget, credentials.keyVariable());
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
