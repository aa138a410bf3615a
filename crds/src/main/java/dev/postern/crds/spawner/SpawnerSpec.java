package dev.postern.crds.spawner;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Api;
import dev.postern.crds.RepoSelection;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
                "If set, the spawner creates an Agent for each labelled issue in its repositories. It reads the issues with the recipe's credential.")
        @Nullable
        Issues issues,

        @JsonPropertyDescription(
                "The repositories to serve, for the issues and for the schedule. The default is the recipe's repository. The allow list of the recipe's first repository must permit them.")
        @Nullable
        RepoSelection repos) {
    public SpawnerSpec {
        parameters = requireNonNullElse(parameters, Map.of());
    }

    /** The key of {@code agent-secrets} that signs the deliveries of this spawner's webhook. */
    public Optional<String> webhookKey() {
        return Optional.ofNullable(issues).map(Issues::webhook).map(Webhook::secretRef);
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
            @JsonPropertyDescription(
                    "The maximum number of issues that are worked on at the same time, in all repositories together.")
            Integer maxConcurrentRuns,

            @JsonPropertyDescription("Which feedback on the pull request starts a follow-up run on the same branch.")
            FollowUp followUp,

            @JsonPropertyDescription(
                    "If true, a comment that starts with /postern is an instruction, if its author has write access. Each issue also gets a status comment.")
            boolean commands,

            @JsonPropertyDescription(
                    "If set, a signed delivery of the forge's webhook starts a poll at once. The chart's webhook.enabled must be true.")
            @Nullable
            Webhook webhook) {
        /** Forges separate the labels of a filter with commas. */
        private static final String LABEL = "^[^,]{1,50}$";

        public static final Issues DEFAULTS = new KubernetesSerialization().convertValue(Map.of(), Issues.class);

        public Issues {
            label = requireNonNullElse(label, "agent-ready");
            workingLabel = requireNonNullElse(workingLabel, "agent-working");
            blockedLabel = requireNonNullElse(blockedLabel, "agent-blocked");
            pollSeconds = requireNonNullElse(pollSeconds, 60);
            maxConcurrentRuns = requireNonNullElse(maxConcurrentRuns, 1);
            followUp = requireNonNullElse(followUp, new FollowUp(false, false, false, false, List.of(), 3));
        }

        /** Whether the spawner follows an issue beyond its first run. */
        public boolean watches() {
            return commands || followUp.checks() || followUp.reviews() || followUp.comments() || followUp.conflicts();
        }

        /** Whether the spawner answers people on a pull request. */
        public boolean replies() {
            return commands || followUp.comments();
        }
    }

    public record Webhook(
            @Required
            @Pattern("^[-._a-zA-Z0-9]{1,253}$")
            @JsonPropertyDescription(
                    "The key of agent-secrets that holds the webhook's secret. No recipe or Station of the namespace may use that key.")
            String secretRef) {}

    public record FollowUp(
            @JsonPropertyDescription(
                    "If true, failed checks on the pull request's latest commit start a follow-up run once all its checks have ended. A check that also fails on the base does not count.")
            boolean checks,

            @JsonPropertyDescription(
                    "If true, a review that requests changes starts a follow-up run. The reviewer must have write access.")
            boolean reviews,

            @JsonPropertyDescription(
                    "If true, a review comment from a user with write access starts a follow-up run, and its thread gets an answer.")
            boolean comments,

            @JsonPropertyDescription(
                    "If true, a conflict with the base starts a follow-up run, which merges the base into the branch.")
            boolean conflicts,

            @JsonInclude(JsonInclude.Include.NON_EMPTY)
            @Size(max = 100)
            @JsonPropertyDescription(
                    "Globs for the names of checks to ignore. Such a check never starts a follow-up run, and no follow-up run waits for it.")
            List<String> ignoreChecks,

            @Default("3")
            @Min(1)
            @Max(100)
            @JsonPropertyDescription(
                    "The maximum number of follow-up runs since the label or the last command. If more feedback arrives after that, the issue is marked as blocked.")
            Integer maxRounds) {
        public FollowUp {
            maxRounds = requireNonNullElse(maxRounds, 3);
            ignoreChecks = requireNonNullElse(ignoreChecks, List.of());
        }
    }
}
