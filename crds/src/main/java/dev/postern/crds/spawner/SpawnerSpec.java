package dev.postern.crds.spawner;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Api;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("When to create Agents, and on which Station they run.")
@ValidationRule(value = "has(self.schedule) || has(self.issues)", message = "set schedule, issues or both")
public record SpawnerSpec(
        @Required
        @Pattern(Api.OBJECT_NAME)
        @JsonPropertyDescription("The stationRef of each Agent that the spawner creates.")
        String stationRef,

        @JsonPropertyDescription("The parameters of each Agent that the spawner creates.")
        Map<String, String> parameters,

        @JsonPropertyDescription(
                "If true, the spawner creates no new Agents. It still finishes the runs that have started.")
        boolean suspend,

        @JsonPropertyDescription(
                "A cron schedule with five fields, in UTC. One Agent is created at each scheduled time. After an outage, only the most recent missed time gets an Agent.")
        @Nullable
        String schedule,

        @JsonPropertyDescription(
                "With Forbid, a scheduled time is skipped while an earlier scheduled run is unfinished. The default is Allow.")
        @Nullable
        ConcurrencyPolicy concurrencyPolicy,

        @JsonPropertyDescription(
                "If set, the spawner creates an Agent for each labelled issue in the recipe's repository. It reads the issues with the recipe's credential.")
        @Nullable
        Issues issues) {
    public SpawnerSpec {
        parameters = requireNonNullElse(parameters, Map.of());
    }

    public enum ConcurrencyPolicy {
        @JsonProperty("Allow")
        ALLOW,
        @JsonProperty("Forbid")
        FORBID
    }

    @ValidationRule(
            value =
                    "self.label != self.workingLabel && self.label != self.blockedLabel && self.workingLabel != self.blockedLabel",
            message = "the three labels must differ")
    public record Issues(
            @Default("agent-ready")
            @Pattern(LABEL)
            @JsonPropertyDescription(
                    "The label that starts a run. It counts only if a user with write access to the repository added it.")
            String label,

            @Default("agent-working")
            @Pattern(LABEL)
            @JsonPropertyDescription("The label that the spawner puts on an issue while its run is in progress.")
            String workingLabel,

            @Default("agent-blocked")
            @Pattern(LABEL)
            @JsonPropertyDescription(
                    "The label that the spawner adds, together with a comment, when a run does not produce a pull request.")
            String blockedLabel,

            @Default("60")
            @Min(1)
            @Max(86_400)
            @JsonPropertyDescription("The number of seconds between two polls of the forge.")
            Integer pollSeconds,

            @Default("1")
            @Min(1)
            @Max(100)
            @JsonPropertyDescription("The maximum number of issues that are worked on at the same time.")
            Integer maxConcurrentRuns,

            @JsonPropertyDescription("Which feedback on the pull request starts a follow-up run on the same branch.")
            FollowUp followUp) {
        /** Forges separate the labels of a filter with commas. */
        private static final String LABEL = "^[^,]{1,50}$";

        public static final Issues DEFAULTS = new KubernetesSerialization().convertValue(Map.of(), Issues.class);

        public Issues {
            label = requireNonNullElse(label, "agent-ready");
            workingLabel = requireNonNullElse(workingLabel, "agent-working");
            blockedLabel = requireNonNullElse(blockedLabel, "agent-blocked");
            pollSeconds = requireNonNullElse(pollSeconds, 60);
            maxConcurrentRuns = requireNonNullElse(maxConcurrentRuns, 1);
            followUp = requireNonNullElse(followUp, new FollowUp(false, false, 3));
        }
    }

    public record FollowUp(
            @JsonPropertyDescription(
                    "If true, a failed check on the pull request's latest commit starts a follow-up run.")
            boolean checks,

            @JsonPropertyDescription(
                    "If true, a review that requests changes starts a follow-up run. The reviewer must have write access.")
            boolean reviews,

            @Default("3")
            @Min(1)
            @Max(100)
            @JsonPropertyDescription(
                    "The maximum number of follow-up runs. If more feedback arrives after that, the issue is marked as blocked.")
            Integer maxRounds) {
        public FollowUp {
            maxRounds = requireNonNullElse(maxRounds, 3);
        }
    }
}
