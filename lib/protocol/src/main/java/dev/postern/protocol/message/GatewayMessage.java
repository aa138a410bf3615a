package dev.postern.protocol.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.postern.common.net.NetworkSettings;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the supervisor sends to the gateway on their control channel: Hello first, and Goodbye last. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(GatewayMessage.Hello.class),
    @JsonSubTypes.Type(GatewayMessage.Suspend.class),
    @JsonSubTypes.Type(GatewayMessage.Resume.class),
    @JsonSubTypes.Type(GatewayMessage.Goodbye.class)
})
public sealed interface GatewayMessage {
    /**
     * The agent is about to start.
     *
     * @param model null if the CLI calls no model through the gateway
     * @param network the proxy and CA that the CLI would have used: the chart's, unless the Station or the recipe sets others
     */
    record Hello(@Nullable Model model, NetworkSettings network) implements GatewayMessage {}

    /** @param variables the gateway's variables that were set in the agent's container, by its image or by {@code envFrom} */
    record Model(Map<String, String> variables, AllowedModels allowedModels) {}

    /** A round has ended. Only the proxy stays open, for the verifier. */
    record Suspend() implements GatewayMessage {}

    /** Another round is about to start. */
    record Resume() implements GatewayMessage {}

    /** The run has ended. */
    record Goodbye() implements GatewayMessage {}
}
