package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spawner's record of one labelling. Each step on the forge follows from this, so any can be taken again after a crash. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Claim(
        @JsonPropertyDescription("The issue's number.") long number,

        @JsonPropertyDescription(
                "Claiming until the labels are swapped, Working while its Agent runs, then Watching its pull request.")
        Step step,

        @JsonPropertyDescription("The Agent of the first run.")
        String firstAgent,

        @JsonPropertyDescription("The title, as it was labelled.")
        String title,

        @JsonPropertyDescription("The label that is on the issue while a run lasts.")
        String workingLabel,

        @JsonPropertyDescription("When it was labelled. Earlier reviews are not acted on.")
        String labelledAt,

        @JsonPropertyDescription("How many follow-ups have started.")
        int round,

        @JsonPropertyDescription("The branch, once a run has chosen it. Follow-ups add to it.") @Nullable
        String branch,

        @JsonPropertyDescription("The pull request's number, or 0 before there is one.")
        long pullRequest,

        @JsonPropertyDescription("The checks and reviews that have been acted on, and the heads that they were about.")
        List<String> handled) {
    public Claim {
        title = requireNonNullElse(title, "");
        handled = requireNonNullElse(handled, List.of());
    }

    public enum Step {
        @JsonProperty("Claiming")
        CLAIMING,
        @JsonProperty("Working")
        WORKING,
        @JsonProperty("Watching")
        WATCHING
    }

    /** The Agent of the latest run. */
    public String agent() {
        return round == 0 ? firstAgent : firstAgent + "-" + round;
    }

    public Claim working() {
        return new Claim(
                number, Step.WORKING, firstAgent, title, workingLabel, labelledAt, round, branch, pullRequest, handled);
    }

    public Claim onBranch(String chosen) {
        return new Claim(
                number, step, firstAgent, title, workingLabel, labelledAt, round, chosen, pullRequest, handled);
    }

    public Claim watching(long opened) {
        return new Claim(
                number, Step.WATCHING, firstAgent, title, workingLabel, labelledAt, round, branch, opened, handled);
    }

    public Claim nextRound(List<String> feedback) {
        return new Claim(
                number,
                Step.CLAIMING,
                firstAgent,
                title,
                workingLabel,
                labelledAt,
                round + 1,
                branch,
                pullRequest,
                Stream.concat(handled.stream(), feedback.stream()).toList());
    }
}
