package dev.postern.operator.agent.diagnosis;

import dev.postern.protocol.event.Event;
import org.jspecify.annotations.Nullable;

/** What the gateway counted. Each part is null if it reported none. */
public record GatewayReport(Event.@Nullable Usage usage, Event.@Nullable Network network) {
    static final GatewayReport NONE = new GatewayReport(null, null);

    static GatewayReport in(String events) {
        return new GatewayReport(
                Event.last(events, Event.Usage.class).orElse(null),
                Event.last(events, Event.Network.class).orElse(null));
    }

    /** The gateway reports nothing until the supervisor has connected to it. */
    boolean isEmpty() {
        return equals(NONE);
    }
}
