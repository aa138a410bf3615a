package dev.postern.protocol.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the gateway sends to the supervisor on their control channel. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(GatewayReply.Ready.class),
    @JsonSubTypes.Type(GatewayReply.Stop.class),
    @JsonSubTypes.Type(GatewayReply.Suspended.class),
    @JsonSubTypes.Type(GatewayReply.Done.class)
})
public sealed interface GatewayReply {
    /**
     * The addresses of the services that the run has.
     *
     * @param mcpServers by name
     */
    record Ready(@Nullable Model model, @Nullable URI proxy, Map<String, URI> mcpServers) implements GatewayReply {}

    /** @param keyVariable the variable that held the key, since a CLI sends different requests with a subscription */
    record Model(URI url, String keyVariable) {}

    /** The gateway may send this at any time. It fails the run. */
    record Stop(String reason) implements GatewayReply {}

    /** Every call so far is counted. The cost is null for a run without a model. */
    record Suspended(@Nullable Double costUsd) implements GatewayReply {}

    /** The gateway has logged its counts. */
    record Done() implements GatewayReply {}
}
