package dev.postern.crds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record DeliveryStatus(
        @JsonPropertyDescription("opened, skipped or failed.")
        String status,

        @JsonPropertyDescription("Why delivery was skipped or failed.") @Nullable
        String reason,

        @JsonPropertyDescription("The branch that was pushed.") @Nullable
        String branch,

        @JsonPropertyDescription("The commit that was pushed.") @Nullable
        String commit,

        @JsonPropertyDescription("Files changed by the whole pull request.") @Nullable
        Integer files,

        @JsonPropertyDescription("Lines added by the whole pull request.") @Nullable
        Integer additions,

        @JsonPropertyDescription("Lines deleted by the whole pull request.") @Nullable
        Integer deletions,

        @JsonPropertyDescription("Files that the agent changed and did not commit.") @Nullable
        Integer uncommittedFiles) {}
