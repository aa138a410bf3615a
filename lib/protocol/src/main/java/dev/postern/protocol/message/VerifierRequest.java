package dev.postern.protocol.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What the courier asks of the verifier. The verifier exits when the courier closes the channel. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({@JsonSubTypes.Type(VerifierRequest.Prepare.class), @JsonSubTypes.Type(VerifierRequest.Verify.class)})
public sealed interface VerifierRequest {
    /** Runs the setup on the base, which fills the caches without any agent's code. */
    record Prepare() implements VerifierRequest {}

    /** Runs the setup and the checks on a commit of the courier's repository. */
    record Verify(int round, String commit) implements VerifierRequest {}
}
