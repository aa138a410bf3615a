package dev.postern.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record DeliveryStatus(
        @JsonPropertyDescription("opened, skipped or failed.")
        String status,

        @JsonPropertyDescription(
                "Why delivery was skipped or failed, what the pull request lacks, or why a label or reviewer could not be added.")
        @Nullable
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
        Integer uncommittedFiles,

        @JsonPropertyDescription("Work that was not delivered; absent if there was none.") @Nullable
        Undelivered undelivered) {

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Undelivered(
            @JsonPropertyDescription("Whether it was kept, so that an Agent with redeliver can deliver it.")
            boolean kept,

            @JsonPropertyDescription("What was left out of it or blanked in it, or why it was not kept.") @Nullable
            String reason,

            @JsonPropertyDescription("The Secret that holds it, which goes when this Agent does.") @Nullable
            String secret,

            @JsonPropertyDescription("The recipe that it was made with.") @Nullable
            String recipe,

            @JsonPropertyDescription("The commit that the agent started from.") @Nullable
            String start,

            @JsonPropertyDescription("The last commit of the kept work.") @Nullable
            String commit,

            @JsonPropertyDescription("The agent's own last commit, if the last one holds what it left uncommitted.")
            @Nullable
            String withoutEdits,

            @JsonPropertyDescription(
                    "Work beside the line that was meant for the pull request, such as another branch, a stash or a submodule's changes.")
            List<OtherWork> others) {
        public Undelivered {
            others = requireNonNullElse(others, List.of());
        }
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record OtherWork(
            @JsonPropertyDescription("Where the agent left it.")
            String name,

            @JsonPropertyDescription("Its last commit in the kept work; absent if it could not be kept.") @Nullable
            String commit) {}
}
