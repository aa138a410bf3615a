package dev.postern.protocol.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.postern.protocol.event.Event;

/** The verifier's answer to a request: an event at the start and at the end of each step, and then Done or Failed. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(VerifierReply.Progress.class),
    @JsonSubTypes.Type(VerifierReply.Done.class),
    @JsonSubTypes.Type(VerifierReply.Failed.class)
})
public sealed interface VerifierReply {
    record Progress(Event.Check event) implements VerifierReply {}

    record Done() implements VerifierReply {}

    /** The verifier could not run the steps, so there is no verdict. */
    record Failed(String reason) implements VerifierReply {}
}
