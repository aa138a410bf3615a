package dev.postern.crds.campaign;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.postern.crds.Reason;
import io.fabric8.generator.annotation.Required;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a campaign knows of one repository. It outlives the repository's Agents, so that no run is repeated. */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonAutoDetect(isGetterVisibility = JsonAutoDetect.Visibility.NONE)
@RecordBuilder
public record CampaignRepo(
        @Required
        @JsonPropertyDescription(
                "The forge's id of the repository, which a rename does not change. For a name that the forge does not know, it is that name.")
        String id,

        @Required @JsonPropertyDescription("The repository, as owner/name.")
        String name,

        @JsonPropertyDescription("If true, the campaign no longer selects the repository.")
        boolean dropped,

        @JsonPropertyDescription("How many Agents have been created for the repository.")
        int agents,

        @JsonPropertyDescription("The latest run that has started.") @Nullable
        Run run,

        @JsonPropertyDescription("A retry or an approval that is waiting for its turn.") @Nullable
        Run requested,

        @Required @JsonPropertyDescription("The state of the latest run.")
        Step step,

        @JsonPropertyDescription("If true, the repository was one of the canaries.")
        boolean canary,

        @JsonPropertyDescription(
                "The wave of the latest run that called a model. A retry of all repositories begins a new wave, which has its own canaries.")
        int wave,

        @JsonPropertyDescription("Why the most recently ended run failed, or why the repository cannot have a run.")
        @Nullable
        Failure failure,

        @JsonPropertyDescription("The change that can be approved.") @Nullable
        HeldChange held,

        @JsonPropertyDescription("How many changes have been held for the repository, one after another.")
        int holds,

        @JsonPropertyDescription("The campaign's pull request.") @Nullable
        PullRequest pullRequest,

        @JsonPropertyDescription("The cost of the repository's runs, in US dollars.")
        double costUsd)
        implements CampaignRepoBuilder.With {

    public enum Step {
        @JsonProperty("NotStarted")
        NOT_STARTED,
        @JsonProperty("Running")
        RUNNING,
        @JsonProperty("Succeeded")
        SUCCEEDED,
        @JsonProperty("Failed")
        FAILED
    }

    /** What users see. The last three are also the states of a pull request. */
    public enum State {
        @JsonProperty("Pending")
        PENDING,
        @JsonProperty("Running")
        RUNNING,
        @JsonProperty("Held")
        HELD,
        @JsonProperty("Unchanged")
        UNCHANGED,
        @JsonProperty("Failed")
        FAILED,
        @JsonProperty("Open")
        OPEN,
        @JsonProperty("Merged")
        MERGED,
        @JsonProperty("Closed")
        CLOSED;

        public String lowerCase() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record Run(
            @Required @JsonPropertyDescription("The name of the Agent.")
            String agent,

            @JsonPropertyDescription("If true, the run redelivers work, and so calls no model.")
            boolean publishes,

            @JsonPropertyDescription("The wave that the run asks for, or 0 for the present one.")
            int wave) {}

    public record Failure(
            @Required @JsonPropertyDescription("The reason, such as ChecksFailed.")
            String reason,

            @Required @JsonPropertyDescription("An explanation of the failure.")
            String message) {}

    public record HeldChange(
            @Required @JsonPropertyDescription("The name of the Agent that holds the change.")
            String agent,

            @Required @JsonPropertyDescription("The commit that an approval publishes.")
            String commit,

            @JsonPropertyDescription("The number of files that it changes.")
            int files,

            @JsonPropertyDescription("The number of lines that it adds.")
            int additions,

            @JsonPropertyDescription("The number of lines that it deletes.")
            int deletions) {}

    public record PullRequest(
            @JsonPropertyDescription("The number of the pull request.")
            long number,

            @Required @JsonPropertyDescription("The URL of the pull request.")
            String url,

            @Required @JsonPropertyDescription("Open, Merged or Closed.")
            State state) {}

    public static CampaignRepo notStarted(String id, String name) {
        return CampaignRepoBuilder.builder()
                .id(id)
                .name(name)
                .step(Step.NOT_STARTED)
                .build();
    }

    public static int presentWave(Collection<CampaignRepo> repos) {
        return repos.stream()
                .mapToInt(repo -> Math.max(repo.wave, repo.requested == null ? 0 : repo.requested.wave()))
                .max()
                .orElse(0);
    }

    public State state() {
        if (step == Step.RUNNING) {
            return State.RUNNING;
        }
        if (requested != null) {
            return State.PENDING;
        }
        if (hasEndedPullRequest()) {
            return requireNonNull(pullRequest).state();
        }
        if (step != Step.SUCCEEDED) {
            return failure == null ? State.PENDING : State.FAILED;
        }
        if (held != null) {
            return State.HELD;
        }
        return pullRequest == null ? State.UNCHANGED : State.OPEN;
    }

    public boolean hasEndedPullRequest() {
        return pullRequest != null && pullRequest.state() != State.OPEN;
    }

    /** A repository that the campaign has stopped selecting is still shown if it has a run in progress, a success, a held change or a pull request. */
    public boolean isShown() {
        return !dropped || isBusy() || step == Step.SUCCEEDED || held != null || pullRequest != null;
    }

    public boolean isBusy() {
        return step == Step.RUNNING || requested != null;
    }

    /** Whether it counts towards {@code maxFailures}. A failure counts until a later run succeeds, and so does work whose checks failed. */
    public boolean hasFailedRun() {
        return failure != null && run != null && !dropped && !hasEndedPullRequest();
    }

    /**
     * Whether the held change is the repository's first, so that no reviewer can have read another, and nobody has rejected it by
     * retrying or excluding the repository.
     */
    public boolean hasUndisputedChange() {
        return held != null
                && holds == 1
                && !dropped
                && run != null
                && (run.publishes() || run.agent().equals(held.agent()));
    }

    /**
     * Failures have the same cause if their messages begin alike, apart from the repository's name and any number. The rest of a
     * message is usually a program's own output.
     */
    private String cause() {
        Failure known = requireNonNull(failure);
        return known.reason()
                + Stream.of(known.message()
                                .replace(name, "")
                                .replaceAll("\\p{XDigit}{7,}|\\d+", "")
                                .split(": "))
                        .limit(known.reason().equals(Reason.DELIVERY_FAILED.value()) ? 2 : 1)
                        .collect(joining());
    }

    /** Returns the repositories that have failed in groups of the same cause, the largest first. */
    public static List<List<CampaignRepo>> failuresByCause(List<CampaignRepo> repos) {
        return repos.stream()
                .filter(repo -> repo.state() == State.FAILED)
                .collect(groupingBy(CampaignRepo::cause, LinkedHashMap::new, toList()))
                .values()
                .stream()
                .sorted(Comparator.<List<CampaignRepo>>comparingInt(List::size).reversed())
                .toList();
    }

    /** Whether it has a held change that nothing is about to publish or replace. */
    public boolean canBeApproved() {
        return held != null && !hasEndedPullRequest() && !isBusy();
    }

    /** Whether a retry would be accepted. */
    public boolean canBeRetried() {
        return run != null && !isBusy() && !hasEndedPullRequest() && !dropped;
    }

    /** Whether an approval has failed, and its change can still be published without a model. */
    public boolean hasFailedToPublish() {
        return step == Step.FAILED && held != null && run != null && run.publishes();
    }

    /** Whether it counts as a canary that has succeeded. It stops counting as soon as a retry is requested, or when an approval fails. */
    public boolean hasPassed() {
        if (requested != null && !requested.publishes()) {
            return false;
        }
        return (pullRequest != null && pullRequest.state() == State.MERGED)
                || (failure == null && run != null && (step == Step.SUCCEEDED || run.publishes()));
    }
}
