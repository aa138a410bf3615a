package dev.postern.protocol.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.postern.protocol.event.Event;
import java.util.List;

/** The courier's answer to the supervisor: any number of events, and then one of the other replies. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(CourierReply.Progress.class),
    @JsonSubTypes.Type(CourierReply.Done.class),
    @JsonSubTypes.Type(CourierReply.SetupFailed.class),
    @JsonSubTypes.Type(CourierReply.VerifierFailed.class),
    @JsonSubTypes.Type(CourierReply.Refused.class),
    @JsonSubTypes.Type(CourierReply.ChecksFailed.class)
})
public sealed interface CourierReply {
    /** An event for the agent's log, so that one log shows the rounds and their checks in order. */
    record Progress(Event event) implements CourierReply {}

    /** After {@link CourierMessage.Ready}, the agent may start. After a result, no further round follows. */
    record Done() implements CourierReply {}

    record SetupFailed(String reason) implements CourierReply {}

    record VerifierFailed(String reason) implements CourierReply {}

    /** The agent gets another round. */
    sealed interface Again extends CourierReply {}

    record Refused(String reason) implements Again {}

    record ChecksFailed(List<Event.Check> failed) implements Again {}
}
