package dev.postern.crds.spawner;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The spawner's record of its work on one labelled issue. Each write to the forge follows from this record, so any step
 * can be repeated after a crash.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@RecordBuilder
public record Claim(
        @JsonPropertyDescription("The number of the issue.") long number,

        @JsonPropertyDescription(
                "The step is Claiming until the issue has its working label, Working while an Agent runs, and Watching while the spawner waits for feedback on the pull request.")
        Step step,

        @JsonPropertyDescription("The name of the first Agent that was created for the issue.")
        String firstAgent,

        @JsonPropertyDescription("The issue's title at the time it was labelled.")
        String title,

        @JsonPropertyDescription("The label that the spawner puts on the issue while a run is in progress.")
        String workingLabel,

        @JsonPropertyDescription("The time at which the issue was labelled. Reviews from before this time are ignored.")
        String labelledAt,

        @JsonPropertyDescription("The number of follow-up runs that have started.")
        int round,

        @JsonPropertyDescription("The branch that the first run pushed to. Follow-up runs add to it.") @Nullable
        String branch,

        @JsonPropertyDescription("The number of the pull request, or 0 if there is none yet.")
        long pullRequest,

        @JsonPropertyDescription(
                "The failed checks and reviews that have already started a follow-up run, and the commits that they refer to.")
        List<String> handled)
        implements ClaimBuilder.With {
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
        return withStep(Step.WORKING);
    }

    public Claim onBranch(String chosen) {
        return withBranch(chosen);
    }

    public Claim watching(long opened) {
        return withStep(Step.WATCHING).withPullRequest(opened);
    }

    public Claim nextRound(List<String> feedback) {
        return withStep(Step.CLAIMING)
                .withRound(round + 1)
                .withHandled(Stream.concat(handled.stream(), feedback.stream()).toList());
    }
}
