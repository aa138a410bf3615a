package dev.postern.crds.agent;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.spawner.SpawnerStatus;
import io.fabric8.kubernetes.api.model.Condition;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("The state of the run. It does not change after the run has ended.")
@RecordBuilder
public record AgentStatus(
        @JsonPropertyDescription(
                "The phase is Pending until the Job exists, and while a quota or a job queue holds it back. It is then Running, and finally Succeeded or Failed.")
        Phase phase,

        @JsonPropertyDescription(
                "The conditions Ready, Reconciling and Stalled. Their reason and message say what the run is waiting for, or why it failed.")
        List<Condition> conditions,

        @JsonPropertyDescription("The metadata.generation that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription(
                "The name of the Station that the run uses. For the default Station, this is the recipe's name.")
        @Nullable
        String station,

        @JsonPropertyDescription("The name of the recipe that the run uses.") @Nullable
        String recipe,

        @JsonPropertyDescription("The name of the run's Job.") @Nullable
        String jobName,

        @JsonPropertyDescription("The name of the run's pod. No second pod is ever scheduled for this Agent.") @Nullable
        String podName,

        @JsonPropertyDescription(
                "Where the pull request will be opened. It is set while the run is in progress, so that the operator can find the pull request if the pod is lost.")
        @Nullable
        Destination destination,

        @JsonPropertyDescription(
                "The branch that the run pushes to. It is set once the init container has checked the branch name or chosen another.")
        @Nullable
        String branch,

        @JsonPropertyDescription(
                "The id that the forge gave to the repository of the pull request. A repository that is created later under the same name has a different id.")
        @Nullable
        String repositoryId,

        @JsonPropertyDescription("The time at which the Job was created.") @Nullable
        String startedAt,

        @JsonPropertyDescription("The time at which the run ended.") @Nullable
        String completedAt,

        @JsonPropertyDescription(
                "The agent's exit code, or 124 if it reached the deadline. It is never 0 for a failed run.")
        @Nullable
        Integer exitCode,

        @JsonPropertyDescription(
                "The last lines of the agent's log. If another container failed, the last lines of its log are included too.")
        @Nullable
        String output,

        @JsonPropertyDescription("An explanation of why the run failed.") @Nullable
        String failureReason,

        @JsonPropertyDescription("The URL of the pull request.") @Nullable
        String prUrl,

        @JsonPropertyDescription("The result of the delivery.") @Nullable
        DeliveryStatus delivery,

        @JsonPropertyDescription("The number of times that the agent submitted its work.") @Nullable
        Integer rounds,

        @JsonPropertyDescription("The verifier's results for the last commit that it checked.")
        List<Check> checks,

        @JsonPropertyDescription("The run's token usage, as the model's provider reported it to the gateway.") @Nullable
        Usage usage,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        @JsonPropertyDescription(
                "If true, the gateway's final count was lost, so the run may have cost more than usage says.")
        boolean usageIncomplete,

        @JsonPropertyDescription(
                "The hosts that the agent reached or was refused, as the gateway's proxy counted them.")
        @Nullable
        Network network,

        @JsonPropertyDescription("The agent's final report. The agent wrote it, and nothing has verified it.") @Nullable
        AgentReport report,

        @JsonPropertyDescription(
                "What the run has taken over from the Agent in spec.continues. It is stored here so that the earlier Agent can be deleted.")
        @Nullable
        Inherited inherited,

        @JsonPropertyDescription(
                "The run's share of GitHub's rate limits. It is stored here so that a restarted operator still counts it.")
        @Nullable
        RateLimitShare rateLimit)
        implements AgentStatusBuilder.With {
    public AgentStatus {
        phase = requireNonNullElse(phase, Phase.PENDING);
        conditions = requireNonNullElse(conditions, List.of());
        checks = requireNonNullElse(checks, List.of());
    }

    public boolean hasFailedCheck() {
        return checks.stream().anyMatch(check -> !check.passed());
    }

    public boolean holdsKeptWork() {
        return delivery != null
                && delivery.undelivered() != null
                && delivery.undelivered().kept();
    }

    public boolean hasHeldWork() {
        return delivery != null && DeliveryStatus.HELD.equals(delivery.status());
    }

    public double costUsd() {
        return usage == null ? 0 : requireNonNullElse(usage.costUsd(), 0.0);
    }

    /** Returns a small copy for caching an Agent that has ended. It has only the fields that history, the limits and redelivery read. */
    public AgentStatus outline() {
        AgentStatusBuilder outline = AgentStatusBuilder.builder()
                .observedGeneration(observedGeneration)
                .phase(phase)
                .jobName(jobName)
                .usage(usage)
                .usageIncomplete(usageIncomplete)
                .prUrl(prUrl)
                .repositoryId(repositoryId)
                .rateLimit(rateLimit)
                .completedAt(completedAt);
        return (holdsKeptWork() ? outline.branch(branch).delivery(delivery) : outline).build();
    }

    public record Destination(
            @JsonPropertyDescription("The repository in which the pull request is opened.")
            SpawnerStatus.Repository repository,

            @JsonPropertyDescription("The repository, as owner/name, that the branch is pushed to.")
            String source,

            @JsonPropertyDescription("The branch that is pushed.")
            String branch,

            @JsonPropertyDescription("The branch that the pull request goes into, or HEAD for the default branch.")
            String base) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Usage(
            @JsonPropertyDescription(
                    "The number of tokens sent to the model, excluding those read from the provider's cache.")
            long inputTokens,

            @JsonPropertyDescription("The number of tokens that the model generated, including its reasoning.")
            long outputTokens,

            @JsonPropertyDescription("The number of tokens read from the provider's cache.")
            long cachedTokens,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            @JsonPropertyDescription(
                    "The gateway's estimate of the tokens used by calls for which the provider reported no count.")
            long estimatedTokens,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            @JsonPropertyDescription("The part of inputTokens that was written to the provider's cache.")
            long cacheWriteTokens,

            @JsonPropertyDescription("The cost of these tokens in US dollars, at the chart's prices.") @Nullable
            Double costUsd,

            @JsonInclude(JsonInclude.Include.NON_EMPTY)
            @JsonPropertyDescription(
                    "The models that have no price in the chart. They were counted at their provider's highest price, so costUsd may be too high.")
            List<String> unpricedModels) {
        public Usage {
            unpricedModels = requireNonNullElse(unpricedModels, List.of());
        }
    }

    public record Check(
            @JsonPropertyDescription("The name of the check. It is setup if the recipe's setup failed on the commit.")
            String name,

            @JsonPropertyDescription("Whether the check exited with 0.")
            boolean passed,

            @JsonPropertyDescription("How long the check ran.")
            long seconds) {}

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

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Network(
            @JsonPropertyDescription("The hosts that the agent reached.")
            List<Host> reached,

            @JsonPropertyDescription("The hosts that the agent tried to reach, but that the recipe does not allow.")
            List<Host> refused,

            @JsonPropertyDescription("The number of connections to further hosts, for which the lists had no room.")
            @Nullable
            Long unlisted) {
        public Network {
            reached = requireNonNullElse(reached, List.of());
            refused = requireNonNullElse(refused, List.of());
        }
    }

    public record Host(
            @JsonPropertyDescription("The host, written as an entry of network.allow.")
            String host,

            @JsonPropertyDescription("The number of connections.")
            long count) {}
}
