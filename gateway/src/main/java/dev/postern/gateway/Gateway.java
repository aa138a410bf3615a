package dev.postern.gateway;

import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.text.Json;
import dev.postern.gateway.model.ModelKeys;
import dev.postern.gateway.model.ModelServer;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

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
                // The operator learns from this event that the agent may have started. A bypassed gateway logs none.
                log.emit(Event.Usage.NONE);
                serve(plan, hello, channel);
            }
        }
    }

    private void serve(GatewayPlan plan, GatewayMessage.Hello hello, ControlChannel channel) throws IOException {
        Consumer<String> failRun = reason -> send(channel, new GatewayReply.Stop(reason));
        ModelServer models;
        try {
            models = ModelServer.start(
                    plan, hello, new ModelKeys(plan, stationVariables(hello), paths.secrets()), log, failRun);
        } catch (RunFailure e) {
            failRun.accept(e.explanation());
            return;
        }
        send(channel, new GatewayReply.Ready(models.url(), models.keyVariable()));

        receive(channel);
        Event.Usage usage = models.stop();
        log.emitLast(usage, paths.terminationMessage());
        send(channel, new GatewayReply.Done(usage.cost()));
    }

    /** This container has the Station's {@code env}, which takes precedence over its {@code envFrom} and its image. */
    private Map<String, String> stationVariables(GatewayMessage.Hello hello) {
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
