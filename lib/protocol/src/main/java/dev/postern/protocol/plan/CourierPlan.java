package dev.postern.protocol.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.postern.common.net.NetworkSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the courier does.
 *
 * @param run the Agent's namespace and name
 * @param uid the Agent's uid, which distinguishes it from an earlier Agent of the same name
 * @param recipeRef the recipe's {@code ref}, a branch that the run may move
 * @param timeoutSeconds for checking, pushing and opening, with all retries
 */
public record CourierPlan(
        String run,
        String uid,
        Source source,
        Remote remote,
        @Nullable String recipeRef,
        Branches branches,
        PullRequest pullRequest,
        Policy policy,
        NetworkSettings network,
        long timeoutSeconds) {
    public CourierPlan onBranch(String head) {
        return new CourierPlan(
                run,
                uid,
                source,
                remote,
                recipeRef,
                new Branches(head, branches.base()),
                pullRequest,
                policy,
                network,
                timeoutSeconds);
    }

    /** Where the work comes from. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    @JsonSubTypes({@JsonSubTypes.Type(FromSupervisor.class), @JsonSubTypes.Type(FromKeptWork.class)})
    public sealed interface Source {}

    /** @param resultTimeoutSeconds how long the courier waits for the agent's result after the supervisor has connected */
    public record FromSupervisor(int port, long resultTimeoutSeconds) implements Source {}

    /**
     * An earlier run's kept work, mounted from its Secret.
     *
     * @param omissions the work of that run that was not kept, which the pull request lists
     */
    public record FromKeptWork(
            String secret,
            String start,
            String commit,
            @Nullable String withoutEdits,
            List<String> omissions,
            @Nullable Double costUsd)
            implements Source {}

    /**
     * @param body {@code bodyTemplate} with its placeholders filled, split where the agent's summary goes
     * @param mustBeOpen for a follow-up, which adds to a pull request and never opens another
     */
    public record PullRequest(
            ForgeRef target,
            String title,
            List<String> body,
            boolean draft,
            List<String> labels,
            List<String> reviewers,
            boolean mustBeOpen) {
        public boolean hasTeamReviewers() {
            return reviewers.stream().anyMatch(reviewer -> reviewer.contains("/"));
        }
    }
}
