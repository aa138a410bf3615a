package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("Where the run stands. It does not change once the run has ended.")
public record AgentStatus(
        @JsonPropertyDescription("Pending until the Job exists, then Running, then Succeeded or Failed.")
        Phase phase,

        @JsonPropertyDescription(
                "Ready, Reconciling and Stalled. Their reason and message say what the run waits for, or why it failed.")
        List<Condition> conditions,

        @JsonPropertyDescription("The generation that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("The Station in use. For the default Station, this is the recipe's name.") @Nullable
        String station,

        @JsonPropertyDescription("The run's Job.") @Nullable String jobName,

        @JsonPropertyDescription("The run's one pod. No other is ever scheduled for this Agent.") @Nullable
        String podName,

        @JsonPropertyDescription(
                "While the run lasts, where its pull request goes, so that the forge can be asked if the pod is lost.")
        @Nullable
        Destination destination,

        @JsonPropertyDescription("The branch that the run delivers to, once init has checked it or chosen another.")
        @Nullable
        String branch,

        @JsonPropertyDescription("When the Job was created.") @Nullable
        String startedAt,

        @JsonPropertyDescription("When the run ended.") @Nullable
        String completedAt,

        @JsonPropertyDescription("The agent's exit code, or 124 at the deadline. Never 0 for a failed run.") @Nullable
        Integer exitCode,

        @JsonPropertyDescription(
                "The last whole lines of the agent's log, and of the log of any other container that failed.")
        @Nullable
        String output,

        @JsonPropertyDescription("Why the run failed.") @Nullable
        String failureReason,

        @JsonPropertyDescription("The pull request.") @Nullable
        String prUrl,

        @JsonPropertyDescription("What the courier did.") @Nullable
        DeliveryStatus delivery,

        @JsonPropertyDescription("What the model's provider counted, as the gateway saw it.") @Nullable
        Usage usage) {
    public AgentStatus {
        phase = requireNonNullElse(phase, Phase.PENDING);
        conditions = requireNonNullElse(conditions, List.of());
    }

    public boolean holdsKeptWork() {
        return delivery != null
                && delivery.undelivered() != null
                && delivery.undelivered().kept();
    }

    /** Without all that takes memory. */
    public AgentStatus outline() {
        return new AgentStatus(
                phase,
                List.of(),
                null,
                null,
                jobName,
                null,
                null,
                holdsKeptWork() ? branch : null,
                null,
                completedAt,
                null,
                null,
                null,
                null,
                holdsKeptWork() ? delivery : null,
                null);
    }

    public record Destination(
            @JsonPropertyDescription("The repository that the pull request opens on.")
            SpawnerStatus.Repository repository,

            @JsonPropertyDescription("The owner/name that holds the branch.")
            String source,

            @JsonPropertyDescription("The branch.") String branch,
            @JsonPropertyDescription("The base.") String base) {
        public Destination onBranch(String chosen) {
            return new Destination(repository, source, chosen, base);
        }
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Usage(
            @JsonPropertyDescription("Tokens sent to the model, without those read from its cache.")
            long inputTokens,

            @JsonPropertyDescription("Tokens that the model wrote, its reasoning included.")
            long outputTokens,

            @JsonPropertyDescription("Tokens read from the provider's cache.")
            long cachedTokens,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            @JsonPropertyDescription("The gateway's guess for calls that ended without the provider's count.")
            long estimatedTokens,

            @JsonPropertyDescription("What the CLI reported, if it reports a cost. A hijacked agent can forge it.")
            @Nullable
            Double costUsd) {}

    public enum Phase {
        @JsonProperty("Pending")
        PENDING,
        @JsonProperty("Running")
        RUNNING,
        @JsonProperty("Succeeded")
        SUCCEEDED,
        @JsonProperty("Failed")
        FAILED;

        public boolean ended() {
            return this == SUCCEEDED || this == FAILED;
        }
    }
}
