package dev.postern.crds.agent;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** Something that was said about a task before the present run. */
public record Turn(
        @JsonPropertyDescription(
                "Who said it: Instruction is from a person, Withdrawn is an instruction whose run was stopped, Feedback is from a review or a check, Summary, Reply and Question are from an agent, and Outcome is from Postern.")
        Kind kind,

        @JsonPropertyDescription("What was said. A long text is shortened.")
        String text) {
    public Turn {
        requireNonNull(kind);
        requireNonNull(text);
    }

    public enum Kind {
        @JsonProperty("Instruction")
        INSTRUCTION,
        @JsonProperty("Withdrawn")
        WITHDRAWN,
        @JsonProperty("Feedback")
        FEEDBACK,
        @JsonProperty("Summary")
        SUMMARY,
        @JsonProperty("Reply")
        REPLY,
        @JsonProperty("Question")
        QUESTION,
        @JsonProperty("Outcome")
        OUTCOME
    }
}
