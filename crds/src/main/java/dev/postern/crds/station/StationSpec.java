package dev.postern.crds.station;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Api;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The Station. Changing it does not affect runs that have already started.")
@RecordBuilder
public record StationSpec(
        @io.fabric8.generator.annotation.Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription(
                "The name of the AgentDefinition (the recipe) to run. A shared Station has recipes instead.")
        @Nullable
        String agentDefRef,

        @Size(max = 1000)
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription(
                "Globs, such as team-a-*, for the recipes that may share this Station by naming it in their stationRef. Their runs have one queue.")
        List<String> recipes,

        @Required
        @JsonPropertyDescription(
                "The pod template for runs. It must have a container named agent. That container's image needs only glibc, and Postern replaces its command with the supervisor.")
        PodTemplateSpec template,

        @Default("30")
        @Min(1)
        @Max(10_080)
        @JsonPropertyDescription(
                "How long the agent may run. Time spent queueing, pulling images and cloning does not count. At the deadline, the agent is stopped with exit code 124.")
        Integer deadlineMinutes,

        @Min(0)
        @JsonPropertyDescription(
                "The maximum number of Agents that run at the same time. The default is 0, which means no limit with the policy Allow, and one run with Replace.")
        int maxConcurrentRuns,

        @JsonPropertyDescription(
                "What happens to a new Agent when the limit is reached. With Allow, the default, it waits in a queue, oldest first. With Replace, the oldest run is cancelled. With Forbid, it waits, and the limit is always one run.")
        ConcurrencyPolicy concurrencyPolicy,

        @Default("3")
        @Min(0)
        @JsonPropertyDescription(
                "The number of succeeded Agents to keep, for each recipe. Recent Agents, and those that a GitOps tool manages, are kept in addition.")
        Integer successfulRunsHistoryLimit,

        @Default("3")
        @Min(0)
        @JsonPropertyDescription(
                "The number of failed Agents to keep, for each recipe. Recent Agents, and those that a GitOps tool manages, are kept in addition.")
        Integer failedRunsHistoryLimit)
        implements StationSpecBuilder.With {
    public static final int DEFAULT_HISTORY_LIMIT = 3;

    public StationSpec {
        recipes = requireNonNullElse(recipes, List.of());
        deadlineMinutes = requireNonNullElse(deadlineMinutes, 30);
        concurrencyPolicy = requireNonNullElse(concurrencyPolicy, ConcurrencyPolicy.ALLOW);
        successfulRunsHistoryLimit = requireNonNullElse(successfulRunsHistoryLimit, DEFAULT_HISTORY_LIMIT);
        failedRunsHistoryLimit = requireNonNullElse(failedRunsHistoryLimit, DEFAULT_HISTORY_LIMIT);
    }

    public enum ConcurrencyPolicy {
        @JsonProperty("Allow")
        ALLOW,
        @JsonProperty("Forbid")
        FORBID,
        @JsonProperty("Replace")
        REPLACE
    }

    /** The maximum number of concurrent runs, or empty if there is no limit. */
    public OptionalInt limit() {
        return switch (concurrencyPolicy) {
            case ALLOW -> maxConcurrentRuns == 0 ? OptionalInt.empty() : OptionalInt.of(maxConcurrentRuns);
            case FORBID -> OptionalInt.of(1);
            case REPLACE -> OptionalInt.of(Math.max(1, maxConcurrentRuns));
        };
    }

    @JsonIgnore
    public boolean isShared() {
        return agentDefRef == null;
    }

    /** Returns a shared Station, or the default one, as it would be if it were this recipe's own. */
    public StationSpec forRecipe(String name) {
        return with().agentDefRef(name).recipes(List.of()).build();
    }
}
