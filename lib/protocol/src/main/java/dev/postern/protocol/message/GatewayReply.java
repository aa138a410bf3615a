package dev.postern.protocol.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.net.URI;

/** What the gateway sends to the supervisor on their control channel. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(GatewayReply.Ready.class),
    @JsonSubTypes.Type(GatewayReply.Stop.class),
    @JsonSubTypes.Type(GatewayReply.Done.class)
})
public sealed interface GatewayReply {
    /** @param keyVariable the variable that held the key, since a CLI sends different requests with a subscription */
    record Ready(URI url, String keyVariable) implements GatewayReply {}

    /** May come at any time, and fails the run. */
    record Stop(String reason) implements GatewayReply {}

    /** Every call is counted. */
    record Done(double costUsd) implements GatewayReply {}
}
