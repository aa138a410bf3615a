package dev.postern.gateway;

import com.sun.net.httpserver.HttpServer;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.text.Json;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;

/**
 * Serves one run, from the supervisor's hello to its goodbye. The kubelet never restarts this container, and the
 * supervisor ends the agent if the line drops, so no count can start again from zero.
 *
 * @param environment the container's variables, among which are the Station's for the model
 */
record Gateway(PodPaths paths, EventLog log, Map<String, String> environment) {
    /** More calls than this wait their turn. */
    private static final int PARALLEL_CALLS = 16;

    /** For the replies that are still coming when the agent has gone. */
    private static final Duration LAST_REPLIES = Duration.ofSeconds(5);

    void run() throws IOException {
        GatewayPlan plan = Json.read(paths.plan(), GatewayPlan.class);
        try (ControlChannel channel = ControlChannel.acceptOne(plan.controlPort(), () -> {})) {
            if (next(channel) instanceof GatewayMessage.Hello hello) {
                // The operator learns from this event that the agent may have started. A bypassed gateway has no count.
                log.emit(Event.Usage.NONE);
                serve(plan, hello, channel);
            }
        }
    }

    private void serve(GatewayPlan plan, GatewayMessage.Hello hello, ControlChannel channel) throws IOException {
        Upstream upstream;
        try {
            upstream = new Upstream(plan, hello, environment, paths.secrets());
        } catch (RunFailure e) {
            channel.send(new GatewayReply.Stop(e.explanation()));
            return;
        }
        TokenBudget budget = new TokenBudget(
                plan.maxTokens(), plan.maxTurns(), log, reason -> tell(channel, new GatewayReply.Stop(reason)));
        Provider provider = Provider.of(plan.api());
        RequestFilter filter = new RequestFilter(provider, Pattern.compile(hello.allowedModels()), plan.allowsWeb());

        ExecutorService calls = Executors.newFixedThreadPool(PARALLEL_CALLS);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", new ModelProxy(provider, filter, upstream, budget, log));
        server.setExecutor(calls);
        server.start();
        tell(
                channel,
                new GatewayReply.Ready(
                        URI.create("http://127.0.0.1:" + server.getAddress().getPort()), upstream.login()));

        Double cost = next(channel) instanceof GatewayMessage.Goodbye goodbye ? goodbye.costUsd() : null;
        server.stop(0);
        log.emitLast(budget.close(LAST_REPLIES).withCost(cost), paths.terminationMessage());
        tell(channel, new GatewayReply.Done());
    }

    /** A line that drops is a goodbye, and a socket with unread data in it drops with a reset. */
    private static GatewayMessage next(ControlChannel channel) {
        try {
            return channel.receive(GatewayMessage.class).orElse(new GatewayMessage.Goodbye(null));
        } catch (IOException _) {
            return new GatewayMessage.Goodbye(null);
        }
    }

    private static void tell(ControlChannel channel, GatewayReply answer) {
        try {
            channel.send(answer);
        } catch (IOException _) {
            // The supervisor is gone, and the agent with it.
        }
    }
}
