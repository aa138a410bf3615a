package dev.postern.protocol;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * What the courier does.
 *
 * @param run the Agent's namespace and name
 * @param recipeRef the recipe's {@code ref}, a branch that the run may move
 * @param backstopSeconds how long after the supervisor connects its marker must have come
 */
public record CourierPlan(
        String run,
        Remote remote,
        @Nullable String recipeRef,
        Branches branches,
        PullRequest pullRequest,
        int linePort,
        long backstopSeconds) {
    public record PullRequest(URI apiUrl, RepoName target, String title, boolean draft) {}
}
