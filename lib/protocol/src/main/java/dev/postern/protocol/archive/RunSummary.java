package dev.postern.protocol.archive;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What a list shows of a run. Text that is not known is empty.
 *
 * @param task one line that says what the run is for
 * @param forge the address of the forge's API
 * @param held whether its work still waits for approval
 * @param repo as owner/name, in lower case
 * @param repoId the forge's id of the repository, which a later one of the same name does not have
 */
@RecordBuilder
public record RunSummary(
        String uid,
        String namespace,
        String name,
        String task,
        String startedBy,
        String recipe,
        String campaign,
        String model,
        String forge,
        String repo,
        String repoId,
        String branch,
        Outcome outcome,
        String reason,
        int checks,
        int failedChecks,
        boolean held,
        String createdAt,
        @Nullable String endedAt,
        double costUsd,
        @Nullable String prUrl,
        @Nullable PullRequestState prState)
        implements RunSummaryBuilder.With {
    public enum Outcome {
        /** The run has no Job yet. */
        @JsonProperty("Waiting")
        WAITING,
        @JsonProperty("Running")
        RUNNING,
        @JsonProperty("Succeeded")
        SUCCEEDED,
        @JsonProperty("Failed")
        FAILED,
        /** The Agent was deleted before its run ended. */
        @JsonProperty("Deleted")
        DELETED;

        public boolean hasEnded() {
            return this != WAITING && this != RUNNING;
        }
    }

    public enum PullRequestState {
        @JsonProperty("Open")
        OPEN,
        @JsonProperty("Merged")
        MERGED,
        @JsonProperty("Closed")
        CLOSED
    }
}
