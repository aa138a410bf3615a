package dev.postern.gateway.model;

import dev.postern.common.RunFailure;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.gateway.budget.PriceList;
import dev.postern.gateway.budget.RunBudget;
import dev.postern.gateway.http.LocalServer;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.model.ModelCredentials;
import dev.postern.protocol.model.ModelPlan;
import dev.postern.sinks.EventLog;
import java.io.IOException;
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

    private final LocalServer server;
    private final URI url;
    private final RunBudget budget;
    private final String keyVariable;

    private ModelServer(LocalServer server, URI url, RunBudget budget, String keyVariable) {
        this.url = url;
        this.server = server;
        this.budget = budget;
        this.keyVariable = keyVariable;
    }

    /** @param failRun receives the reason if the run cannot go on, for example because its budget is used up */
    public static ModelServer start(
            ModelPlan plan,
            AllowedModels models,
            ProxyAndTrust network,
            ModelKeys keys,
            EventLog log,
            Consumer<String> failRun)
            throws RunFailure, IOException {
        ModelCredentials credentials = keys.credentials();
        Upstream upstream = new Upstream(credentials.baseUrl(), network);
        RequestFilter filter = new RequestFilter(
                Provider.of(plan.api()), Pattern.compile(models.own()), Pattern.compile(models.helpers()), plan.web());
        PriceList prices = new PriceList(plan.prices());
        RunBudget budget = new RunBudget(plan.limits(), prices, log, failRun);
        Forwarder forwarder =
                new Forwarder(filter, upstream, keys, prices, budget, log, Duration.ofSeconds(plan.overloadSeconds()));

        LocalServer server = new LocalServer(Executors.newFixedThreadPool(PARALLEL_CALLS));
        return new ModelServer(
                server,
                server.serve(new ModelProxy(filter, budget, forwarder, log)),
                budget,
                credentials.keyVariable());
    }

    public GatewayReply.Model address() {
        return new GatewayReply.Model(url, keyVariable);
    }

    /** Refuses calls until {@link #resume}, and returns the run's usage so far. */
    public Event.Usage suspend() {
        return budget.suspend(DRAIN_TIMEOUT);
    }

    public void resume() {
        budget.resume();
    }

    /** Takes no more calls, and returns the run's total usage. */
    public Event.Usage stop() {
        server.stop();
        return suspend();
    }
}
