package dev.postern.gateway;

import dev.postern.common.RunFailure;
import dev.postern.common.hosts.AllowedHosts;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.common.secrets.SecretReader;
import dev.postern.common.text.Json;
import dev.postern.gateway.mcp.McpServers;
import dev.postern.gateway.model.ModelKeys;
import dev.postern.gateway.model.ModelServer;
import dev.postern.gateway.proxy.Dialer;
import dev.postern.gateway.proxy.HostCounts;
import dev.postern.gateway.proxy.ProxyServer;
import dev.postern.gateway.proxy.Sockets;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.model.ModelPlan;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Serves one run, from the supervisor's Hello to its Goodbye. The kubelet never restarts this container, and the
 * supervisor ends the agent if the control channel closes, so the token count can never start again from zero.
 *
 * @param environment the container's variables, which include the Station's variables for the model
 */
record Gateway(PodPaths paths, EventLog log, Map<String, String> environment) {
    void run() throws IOException {
        GatewayPlan plan = Json.read(paths.plan(), GatewayPlan.class);
        try (ControlChannel channel = ControlChannel.acceptOne(plan.controlPort(), () -> {})) {
            if (receive(channel) instanceof GatewayMessage.Hello hello) {
                // The operator learns from this event that the agent may have started.
                log.emit(hello.model() == null ? Event.Network.NONE : Event.Usage.NONE);
                try {
                    serve(plan, hello, channel);
                } catch (RunFailure e) {
                    send(channel, new GatewayReply.Stop(e.explanation()));
                }
            }
        }
    }

    private void serve(GatewayPlan plan, GatewayMessage.Hello hello, ControlChannel channel)
            throws RunFailure, IOException {
        ProxyAndTrust network = new ProxyAndTrust(hello.network());
        ModelServer models = plan.model() == null || hello.model() == null
                ? null
                : startModels(plan.model(), hello.model(), network, channel);
        HostCounts hosts = new HostCounts(log);
        try (McpServers mcp = McpServers.start(plan.mcpServers(), SecretReader.mountedAt(paths.secrets()), network);
                ProxyServer proxy = plan.proxy() == null ? null : startProxy(plan.proxy(), network, hosts)) {
            send(
                    channel,
                    new GatewayReply.Ready(
                            models == null ? null : models.address(), proxy == null ? null : proxy.url(), mcp.urls()));
            followRounds(channel, Optional.ofNullable(models), mcp);
        }
        Optional<Event.Usage> usage = Optional.ofNullable(models).map(ModelServer::stop);
        // The usage comes first, so that no list of hosts can make the kubelet cut the message exactly in front of it.
        log.emitLast(
                Stream.<Event>concat(usage.stream(), Stream.of(hosts.summary())).toList(), paths.terminationMessage());
        send(channel, new GatewayReply.Done());
    }

    private static void followRounds(ControlChannel channel, Optional<ModelServer> models, McpServers mcp) {
        while (true) {
            switch (receive(channel)) {
                case GatewayMessage.Suspend _ -> {
                    mcp.setSuspended(true);
                    send(
                            channel,
                            new GatewayReply.Suspended(models.map(ModelServer::suspend)
                                    .map(Event.Usage::cost)
                                    .orElse(null)));
                }
                case GatewayMessage.Resume _ -> {
                    mcp.setSuspended(false);
                    models.ifPresent(ModelServer::resume);
                }
                case GatewayMessage.Hello _, GatewayMessage.Goodbye _ -> {
                    return;
                }
            }
        }
    }

    private static ProxyServer startProxy(GatewayPlan.Proxy plan, ProxyAndTrust network, HostCounts hosts)
            throws RunFailure, IOException {
        AllowedHosts allowed = AllowedHosts.parse(plan.allow(), plan.privateCidrs());
        return new ProxyServer(plan.port(), new Dialer(allowed, network, Sockets.REAL), hosts);
    }

    private ModelServer startModels(
            ModelPlan plan, GatewayMessage.Model hello, ProxyAndTrust network, ControlChannel channel)
            throws RunFailure, IOException {
        return ModelServer.start(
                plan,
                hello.allowedModels(),
                network,
                new ModelKeys(plan, stationVariables(hello), paths.secrets()),
                log,
                reason -> send(channel, new GatewayReply.Stop(reason)));
    }

    /** This container has the Station's {@code env}, which takes precedence over its {@code envFrom} and its image. */
    private Map<String, String> stationVariables(GatewayMessage.Model hello) {
        Map<String, String> variables = new HashMap<>(hello.variables());
        variables.putAll(environment);
        return variables;
    }

    /** A closed channel counts as Goodbye. So does a reset, which is how a socket with unread data closes. */
    private static GatewayMessage receive(ControlChannel channel) {
        try {
            return channel.receive(GatewayMessage.class).orElse(new GatewayMessage.Goodbye());
        } catch (IOException _) {
            return new GatewayMessage.Goodbye();
        }
    }

    private static void send(ControlChannel channel, GatewayReply reply) {
        try {
            channel.send(reply);
        } catch (IOException _) {
            // The supervisor has ended, and the agent with it.
        }
    }
}
