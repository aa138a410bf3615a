package dev.postern.operator.spawner.issues.claims;

import dev.postern.forge.PullRequestFeedback;
import org.jspecify.annotations.Nullable;

/**
 * What a person with write access asked for, as it read when the spawner accepted it.
 *
 * @param place the issue or the pull request on which it was written, and where it is answered
 * @param text without anything hidden
 * @param thread null unless it is a comment on the diff
 */
public record Request(
        String id,
        Kind kind,
        String author,
        long place,
        String text,
        PullRequestFeedback.@Nullable ReviewThread thread) {
    public enum Kind {
        LABEL,
        COMMAND,
        REVIEW
    }
}
