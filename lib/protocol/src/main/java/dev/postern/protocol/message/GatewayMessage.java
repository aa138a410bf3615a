package dev.postern.protocol.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.postern.common.net.NetworkSettings;
import java.util.Map;

/** What the supervisor sends to the gateway on their control channel: Hello and later Goodbye, or only Bypass. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(GatewayMessage.Hello.class),
    @JsonSubTypes.Type(GatewayMessage.Bypass.class),
    @JsonSubTypes.Type(GatewayMessage.Goodbye.class)
})
public sealed interface GatewayMessage {
    /**
     * The agent is about to start.
     *
     * @param variables the gateway's variables that were set in the agent's container, by its image or by {@code envFrom}
     * @param network the proxy and CA that the CLI would have used: the chart's, unless the Station or the recipe sets others
     */
    record Hello(Map<String, String> variables, AllowedModels allowedModels, NetworkSettings network)
            implements GatewayMessage {}

    /** The CLI calls its provider directly, so the gateway has nothing to do. */
    record Bypass() implements GatewayMessage {}

    /** The agent has ended. */
    record Goodbye() implements GatewayMessage {}
}
