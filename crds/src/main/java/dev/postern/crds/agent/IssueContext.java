package dev.postern.crds.agent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a spawner tells a run besides the issue's text.
 *
 * @param pullRequest the open pull request that the run adds to; null if it may open one
 * @param turns what the earlier runs were asked, and what they said
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record IssueContext(
        @Nullable PullRequest pullRequest, Merge merge, List<Attachment> attachments, List<Turn> turns) {
    public static final IssueContext NONE = new IssueContext(null, Merge.NONE, List.of(), List.of());

    public IssueContext {
        merge = requireNonNullElse(merge, Merge.NONE);
        attachments = List.copyOf(requireNonNullElse(attachments, List.of()));
        turns = List.copyOf(requireNonNullElse(turns, List.of()));
    }

    /** @param foreign whether someone other than this spawner opened it */
    public record PullRequest(String base, boolean foreign) {
        public PullRequest {
            requireNonNull(base);
        }
    }

    /** Whether the run starts by merging the base into the branch. */
    public enum Merge {
        NONE,
        /** The agent has other work as well. */
        FIRST,
        /** Without a conflict, there is nothing to do. */
        ONLY
    }

    /**
     * A file that the forge hosts. The prompt calls it by its position in the list, counted from 1.
     *
     * @param id how the forge names it
     * @param issue the issue or pull request on which it is shown
     * @param comment the comment that shows it, or 0 for the description
     */
    public record Attachment(String id, long issue, long comment) {
        public Attachment {
            requireNonNull(id);
        }
    }
}
