package dev.postern.crds.agent;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Inherited(
        @JsonPropertyDescription("The earlier run's repo.") @Nullable
        String repo,

        @JsonPropertyDescription("The earlier run's branch.") @Nullable
        String branch,

        @JsonPropertyDescription("The earlier run's targetRepo.") @Nullable
        String targetRepo,

        @JsonPropertyDescription("The forge's id of the earlier run's repository.") @Nullable
        String repositoryId,

        @JsonPropertyDescription("The earlier run's parameters, without those of a credential broker.")
        Map<String, String> parameters,

        @JsonPropertyDescription("The annotations that name the issue or the pull request of the earlier run.")
        Map<String, String> annotations,

        @JsonPropertyDescription("The instructions and summaries of all earlier runs, oldest first.")
        List<Turn> turns) {
    public Inherited {
        parameters = requireNonNullElse(parameters, Map.of());
        annotations = requireNonNullElse(annotations, Map.of());
        turns = requireNonNullElse(turns, List.of());
    }
}
