package dev.postern.protocol.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What the supervisor sends the courier. Each round has any number of checkpoints, and then the agent's result. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(CourierMessage.Ready.class),
    @JsonSubTypes.Type(CourierMessage.NotStarted.class),
    @JsonSubTypes.Type(CourierMessage.Checkpoint.class),
    @JsonSubTypes.Type(AgentResult.class),
    @JsonSubTypes.Type(CourierMessage.NoMoreRounds.class)
})
public sealed interface CourierMessage
        permits CourierMessage.Ready,
                CourierMessage.NotStarted,
                CourierMessage.Checkpoint,
                AgentResult,
                CourierMessage.NoMoreRounds {

    /** In a run with a verifier: the gateway is open and nothing runs yet, so the verifier can run the setup. */
    record Ready() implements CourierMessage {}

    /** The run has failed before the agent started, so no work can have been lost. */
    record NotStarted() implements CourierMessage {}

    /**
     * The agent's commits so far. The courier keeps them if no result follows, and never delivers them.
     *
     * @param last whether the agent has ended
     */
    record Checkpoint(FoundWork work, boolean last) implements CourierMessage {}

    /** The agent was offered another round, but cannot take it. */
    record NoMoreRounds(String reason) implements CourierMessage {}
}
