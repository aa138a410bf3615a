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
 * The spawner's record of its work on one issue, or on a person's pull request. Each write to the forge follows from this record, so any step
 * can be repeated after a crash.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@RecordBuilder
public record Claim(
        @JsonPropertyDescription("The number of the issue.") long number,

        @JsonPropertyDescription(
                "The step is Queued while the first run waits for its turn, Claiming until the issue has its working label, Working while an Agent runs, and Watching while the spawner waits for a command, or for feedback on the pull request.")
        Step step,

        @JsonPropertyDescription("The name of the first Agent that was created for the issue.")
        String firstAgent,

        @JsonPropertyDescription("The issue's title at the time it was labelled.")
        String title,

        @JsonPropertyDescription("The label that the spawner puts on the issue while a run is in progress.")
        String workingLabel,

        @JsonPropertyDescription(
                "The time of the label, of the first command, or of the latest /postern stop. Reviews from before this time are ignored.")
        String labelledAt,

        @JsonPropertyDescription("The number of follow-up runs that have started.")
        int round,

        @JsonPropertyDescription("The branch that the first run pushed to. Follow-up runs add to it.") @Nullable
        String branch,

        @JsonPropertyDescription("The number of the pull request, or 0 if there is none yet.")
        long pullRequest,

        @JsonPropertyDescription(
                "The failed checks, reviews and conflicts that have already been dealt with, and the commits that they refer to.")
        List<String> handled,

        @JsonPropertyDescription("The commands and reviews that wait for the next run.")
        List<String> pending,

        @JsonPropertyDescription("The commands and reviews that the present run works on.")
        List<String> taken,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        @JsonPropertyDescription("The round from which followUp.maxRounds counts.")
        int renewedAt,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        @JsonPropertyDescription("If true, no follow-up starts until a person gives a command or a review.")
        boolean paused,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        @JsonPropertyDescription("If true, followUp.maxRounds has been reached, and reviews wait for a command.")
        boolean outOfRounds,

        @JsonPropertyDescription("Why the spawner is cancelling the present run.") @Nullable
        String stopReason)
        implements ClaimBuilder.With {
    /** How the id of a review or of a review comment begins. */
    public static final String REVIEW_PREFIX = "review-";

    public Claim {
        pending = requireNonNullElse(pending, List.of());
        taken = requireNonNullElse(taken, List.of());
        title = requireNonNullElse(title, "");
        handled = requireNonNullElse(handled, List.of());
    }

    public enum Step {
        @JsonProperty("Queued")
        QUEUED,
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

    /** Whether the claim has a run, and so counts towards {@code maxConcurrentRuns}. */
    public boolean hasRun() {
        return step == Step.CLAIMING || step == Step.WORKING;
    }

    /** Whether a command on a person's pull request made the claim. */
    public boolean onForeignPullRequest() {
        return pullRequest == number;
    }

    /** Whether the claim has no run, and a pending request may start one. */
    public boolean wantsRun() {
        return !hasRun() && !pending.isEmpty() && !outOfRounds;
    }

    public Claim watching() {
        return withStep(Step.WATCHING).withTaken(List.of()).withStopReason(null);
    }

    /** Drops the pending requests, and marks the run in progress, if there is one, to be cancelled. */
    public Claim stopped(String reason) {
        return withPending(List.of()).withPaused(true).withStopReason(reason);
    }

    /** Starts the next run, which takes all pending requests. */
    public Claim nextRun() {
        return withStep(Step.CLAIMING)
                .withRound(step == Step.QUEUED ? round : round + 1)
                .withTaken(pending)
                .withPending(List.of())
                .withPaused(false)
                .withOutOfRounds(false);
    }

    /** Adds a pending request. This also clears an earlier stop that found no run to cancel. */
    public Claim plusRequest(String id) {
        return withPending(Stream.concat(pending.stream(), Stream.of(id))
                        .distinct()
                        .toList())
                .withStopReason(hasRun() ? stopReason : null);
    }

    /** Returns {@link #handled} without the checks and conflicts. */
    public List<String> handledReviews() {
        return handled.stream().filter(id -> id.startsWith(REVIEW_PREFIX)).toList();
    }

    public Claim plusHandled(List<String> ids) {
        return withHandled(
                Stream.concat(handled.stream(), ids.stream()).distinct().toList());
    }
}
