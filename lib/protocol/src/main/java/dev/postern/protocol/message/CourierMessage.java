package dev.postern.protocol.message;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What the supervisor sends the courier: any number of checkpoints, and then the agent's result. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({@JsonSubTypes.Type(CourierMessage.Checkpoint.class), @JsonSubTypes.Type(AgentResult.class)})
public sealed interface CourierMessage permits CourierMessage.Checkpoint, AgentResult {
    FoundWork work();

    /**
     * The agent's commits so far. The courier keeps them if no result follows, and never delivers them.
     *
     * @param last whether the agent has ended
     */
    record Checkpoint(FoundWork work, boolean last) implements CourierMessage {}
}
