package dev.postern.operator.agent.diagnosis;

import dev.postern.protocol.event.Event;
import org.jspecify.annotations.Nullable;

/**
 * What the gateway counted. Each part is null if it reported none.
 *
 * @param incomplete whether it may have made calls that this does not count
 */
public record GatewayReport(Event.@Nullable Usage usage, Event.@Nullable Network network, boolean incomplete) {
    static final GatewayReport NONE = new GatewayReport(null, null, false);
    public static final GatewayReport LOST = new GatewayReport(null, null, true);

    static GatewayReport in(String events, boolean incomplete) {
        return new GatewayReport(
                Event.last(events, Event.Usage.class).orElse(null),
                Event.last(events, Event.Network.class).orElse(null),
                incomplete);
    }

    /** The kubelet cuts a long termination message, and the agent can make this one long with the names of hosts. */
    static boolean isWhole(String message) {
        return !message.isEmpty()
                && Event.all(message, Event.class).count() == message.lines().count();
    }

    /** The gateway reports nothing until the supervisor has connected to it. */
    boolean isEmpty() {
        return usage == null && network == null;
    }
}
