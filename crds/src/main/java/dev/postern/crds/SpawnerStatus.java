package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("What the spawner has started, and whether it can go on.")
public record SpawnerStatus(
        @JsonPropertyDescription("Ready, whose reason names a bad token, a bad cron line or a rate limit.")
        List<Condition> conditions,

        @JsonPropertyDescription("The generation that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("The latest slot that was run or skipped.") @Nullable
        String lastScheduleTime,

        @JsonPropertyDescription("The Agent that was started last.") @Nullable
        String lastAgent,

        @JsonPropertyDescription(
                "Where the issues below are, so that they hear of their end even if the recipe has changed or gone.")
        @Nullable
        Repository repository,

        @JsonPropertyDescription("The issues that are being worked on, or whose pull requests are watched.")
        List<Claim> issues) {
    public static final SpawnerStatus NONE = new SpawnerStatus(List.of(), null, null, null, null, List.of());

    public SpawnerStatus {
        conditions = requireNonNullElse(conditions, List.of());
        issues = requireNonNullElse(issues, List.of());
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Repository(
            @JsonPropertyDescription("The forge's API.") String apiUrl,
            @JsonPropertyDescription("Its owner/name.") String name,

            @JsonPropertyDescription("The key of agent-secrets with the token or the App's key; absent with a broker.")
            @Nullable
            String secretKey,

            @JsonPropertyDescription("The App's id, if it is an App's key.") @Nullable
            String appId) {}

    public SpawnerStatus withConditions(List<Condition> current, Long generation) {
        return new SpawnerStatus(current, generation, lastScheduleTime, lastAgent, repository, issues);
    }

    public SpawnerStatus withLastScheduleTime(String slot) {
        return new SpawnerStatus(conditions, observedGeneration, slot, lastAgent, repository, issues);
    }

    public SpawnerStatus withLastAgent(String name) {
        return new SpawnerStatus(conditions, observedGeneration, lastScheduleTime, name, repository, issues);
    }

    public SpawnerStatus withRepository(Repository current) {
        return new SpawnerStatus(conditions, observedGeneration, lastScheduleTime, lastAgent, current, issues);
    }

    public SpawnerStatus withIssues(List<Claim> claims) {
        return new SpawnerStatus(conditions, observedGeneration, lastScheduleTime, lastAgent, repository, claims);
    }
}
