package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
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
@JsonClassDescription("What starts runs, and of which recipe.")
@ValidationRule(value = "has(self.schedule) || has(self.issues)", message = "set schedule, issues or both")
public record SpawnerSpec(
        @Required @Pattern(Api.OBJECT_NAME) @JsonPropertyDescription("As in an Agent.")
        String stationRef,

        @JsonPropertyDescription("Parameters for each Agent.")
        Map<String, String> parameters,

        @JsonPropertyDescription("Starts nothing new. Runs that have started are still seen to their end.")
        boolean suspend,

        @JsonPropertyDescription(
                "Five-field cron, in UTC. Each slot gives one Agent; after an outage, only the latest does.")
        @Nullable
        String schedule,

        @JsonPropertyDescription("Forbid skips a slot while a scheduled run is unfinished. The default is Allow.")
        @Nullable
        ConcurrencyPolicy concurrencyPolicy,

        @JsonPropertyDescription(
                "Works on the labelled issues of the recipe's repository, with the recipe's credential.")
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
            @JsonPropertyDescription("Starts a run, if someone who can write to the repository puts it on.")
            String label,

            @Default("agent-working") @Pattern(LABEL) @JsonPropertyDescription("Is on the issue while its run lasts.")
            String workingLabel,

            @Default("agent-blocked")
            @Pattern(LABEL)
            @JsonPropertyDescription("Is put on, with a comment, when a run gives no pull request.")
            String blockedLabel,

            @Default("60") @Min(1) @Max(86_400) @JsonPropertyDescription("How often the forge is asked.")
            Integer pollSeconds,

            @Default("1") @Min(1) @Max(100) @JsonPropertyDescription("How many issues are worked on at once.")
            Integer maxConcurrentRuns,

            @JsonPropertyDescription("Starts more runs on the same branch, for feedback on its pull request.")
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
            @JsonPropertyDescription("For a failed check on the pull request's head.")
            boolean checks,

            @JsonPropertyDescription("For a review that asks for changes, from someone who can write.")
            boolean reviews,

            @Default("3") @Min(1) @Max(100) @JsonPropertyDescription("After this many, more feedback blocks the issue.")
            Integer maxRounds) {
        public FollowUp {
            maxRounds = requireNonNullElse(maxRounds, 3);
        }
    }
}
