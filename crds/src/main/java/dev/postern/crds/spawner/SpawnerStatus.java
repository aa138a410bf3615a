package dev.postern.crds.spawner;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("What the spawner has started, and whether it is working.")
@RecordBuilder
public record SpawnerStatus(
        @JsonPropertyDescription(
                "The spawner's conditions. If it is not ready, the reason names the cause, such as a bad token, an invalid schedule or a rate limit.")
        List<Condition> conditions,

        @JsonPropertyDescription("The metadata.generation that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("The most recent scheduled time that was run or skipped.") @Nullable
        String lastScheduleTime,

        @JsonPropertyDescription("The name of the Agent that was created most recently.") @Nullable
        String lastAgent,

        @JsonPropertyDescription(
                "The repository of the issues in status.issues. It is stored so that the spawner can still update those issues if the recipe is changed or deleted.")
        @Nullable
        Repository repository,

        @JsonPropertyDescription("The issues that are being worked on, or whose pull requests are watched.")
        List<Claim> issues,

        @JsonPropertyDescription("How far the spawner has read the repository's comments for commands.") @Nullable
        Commands commands,

        @JsonPropertyDescription("When the settings that read comments were turned on. Earlier comments start no run.")
        @Nullable
        EnabledAt enabledAt)
        implements SpawnerStatusBuilder.With {
    public static final SpawnerStatus NONE = SpawnerStatusBuilder.builder().build();

    public SpawnerStatus {
        conditions = requireNonNullElse(conditions, List.of());
        issues = requireNonNullElse(issues, List.of());
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Repository(
            @JsonPropertyDescription("The URL of the forge's API.")
            String apiUrl,

            @JsonPropertyDescription("The repository, as owner/name.")
            String name,

            @JsonPropertyDescription(
                    "The key of agent-secrets that holds the token or the GitHub App's private key. It is absent if a broker is used.")
            @Nullable
            String secretKey,

            @JsonPropertyDescription("The ID of the GitHub App, if one is used.") @Nullable
            String appId) {
        /** The credential may differ. */
        public boolean isSameAs(@Nullable Repository other) {
            return other != null && apiUrl.equals(other.apiUrl) && name.equalsIgnoreCase(other.name);
        }
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Commands(
            @JsonPropertyDescription("Every command from before this time has been dealt with.")
            String since,

            @JsonPropertyDescription("The ids of the later comments whose commands have been dealt with.")
            List<String> handled) {
        public Commands {
            handled = requireNonNullElse(handled, List.of());
        }
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record EnabledAt(
            @JsonPropertyDescription("When issues.commands was turned on.") @Nullable
            String commands,

            @JsonPropertyDescription("When issues.followUp.comments was turned on.") @Nullable
            String comments) {
        public static final EnabledAt NEITHER = new EnabledAt(null, null);
    }

    public SpawnerStatus withConditions(List<Condition> current, Long generation) {
        return withConditions(current).withObservedGeneration(generation);
    }
}
