package dev.postern.crds.agent;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record AgentReport(
        @JsonPropertyDescription("What the agent says that it did.")
        String summary,

        @JsonPropertyDescription("The agent's reply to the instruction that it was given.")
        String reply,

        @JsonPropertyDescription("What the agent needs from a person, if it is blocked.")
        String question,

        @JsonPropertyDescription("The agent's answer to each review thread, by the thread's number in the prompt.")
        Map<String, String> answers) {
    public static final AgentReport NONE = new AgentReport("", "", "", Map.of());

    public AgentReport {
        summary = requireNonNullElse(summary, "");
        reply = requireNonNullElse(reply, "");
        question = requireNonNullElse(question, "");
        answers = requireNonNullElse(answers, Map.of());
    }

    /** What a later run is told of this one. */
    public List<Turn> turns() {
        return Stream.of(
                        new Turn(Turn.Kind.SUMMARY, summary),
                        new Turn(Turn.Kind.REPLY, reply),
                        new Turn(Turn.Kind.QUESTION, question))
                .filter(turn -> !turn.text().isBlank())
                .toList();
    }
}
