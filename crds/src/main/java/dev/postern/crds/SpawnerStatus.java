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

        @JsonPropertyDescription("The issues that are being worked on, or whose pull requests are watched.")
        List<Claim> issues) {
    public SpawnerStatus {
        conditions = requireNonNullElse(conditions, List.of());
        issues = requireNonNullElse(issues, List.of());
    }
}
