package dev.postern.crds.agent;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@RecordBuilder
public record DeliveryStatus(
        @JsonPropertyDescription("The outcome of the delivery: opened, held, skipped or failed.")
        String status,

        @JsonPropertyDescription(
                "Why the delivery was skipped or failed. For an opened pull request, this names any work that it lacks, and any label or reviewer that could not be added.")
        @Nullable
        String reason,

        @JsonPropertyDescription("The branch that was pushed, or that held work is meant for.") @Nullable
        String branch,

        @JsonPropertyDescription("The commit that was pushed or held.") @Nullable
        String commit,

        @JsonPropertyDescription("The number of files that the whole pull request changes.") @Nullable
        Integer files,

        @JsonPropertyDescription("The number of lines that the whole pull request adds.") @Nullable
        Integer additions,

        @JsonPropertyDescription("The number of lines that the whole pull request deletes.") @Nullable
        Integer deletions,

        @JsonPropertyDescription("The number of files that the agent changed but did not commit.") @Nullable
        Integer uncommittedFiles,

        @JsonPropertyDescription("The work that was not delivered. It is absent if there was none.") @Nullable
        Undelivered undelivered)
        implements DeliveryStatusBuilder.With {

    public static final String HELD = "held";

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    @RecordBuilder
    public record Undelivered(
            @JsonPropertyDescription(
                    "Whether the work was kept. Another Agent can deliver kept work by naming this one in spec.redeliver.")
            boolean kept,

            @JsonPropertyDescription(
                    "What was left out of the kept work or replaced with REDACTED in it, or why the work was not kept.")
            @Nullable
            String reason,

            @JsonPropertyDescription(
                    "The name of the Secret that holds the kept work. The Secret is deleted together with this Agent.")
            @Nullable
            String secret,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            @JsonPropertyDescription(
                    "If true, the work is in the archive and not in a Secret, usually because of its size.")
            boolean archived,

            @JsonPropertyDescription("The name of the recipe that produced the work.") @Nullable
            String recipe,

            @JsonPropertyDescription("The commit that the agent started from.") @Nullable
            String start,

            @JsonPropertyDescription("The last commit of the kept work.") @Nullable
            String commit,

            @JsonPropertyDescription(
                    "The agent's own last commit. It is set when Postern added a commit on top, with the changes that the agent left uncommitted.")
            @Nullable
            String withoutEdits,

            @JsonPropertyDescription(
                    "Work that was not meant for the pull request, such as another branch, a stash or changes in a submodule.")
            List<OtherWork> others) {
        public Undelivered {
            others = requireNonNullElse(others, List.of());
        }
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record OtherWork(
            @JsonPropertyDescription("Where the agent left this work, such as the name of a branch.")
            String name,

            @JsonPropertyDescription(
                    "The last commit of this work in the kept bundle. It is absent if this work could not be kept.")
            @Nullable
            String commit) {}
}
