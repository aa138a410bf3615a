package dev.postern.forge;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.Retries;
import java.util.List;
import java.util.Optional;

/** The state, the checks and the reviews of one repository's pull requests. */
public interface PullRequestFeedback {
    /** @param fromFork also true for a pull request that has no branch, which anyone may open on Gitea */
    record OpenPullRequest(String headCommit, String headBranch, String base, boolean fromFork) {}

    enum Mergeability {
        CLEAN,
        CONFLICT,
        UNKNOWN
    }

    /** @param text fetches the text, which may take further requests */
    record FailedCheck(String id, String name, Retries.Step<String> text) {}

    /** @param running the names of the checks that have not ended */
    record Checks(List<FailedCheck> failed, List<String> running) {}

    enum Verdict {
        APPROVED,
        CHANGES_REQUESTED,
        COMMENTED
    }

    record Review(long id, Verdict verdict, Remark remark) {}

    /**
     * The place in the diff that a thread of comments is about.
     *
     * @param line 0 for the whole file
     * @param deletedLine whether the line is counted in the version before the change
     */
    record ReviewThread(String id, String path, long line, boolean deletedLine, String diff) {}

    record ReviewComment(long id, long review, ReviewThread thread, Remark remark) {}

    /** Returns empty once the pull request is closed or merged. */
    Optional<OpenPullRequest> findOpen(long number) throws RunFailure;

    /** For a few seconds after a push to either branch, the answer may be wrong. */
    Mergeability mergeability(long number) throws RunFailure;

    Optional<String> branchTip(String branch) throws RunFailure;

    /**
     * Returns one step for each source of checks, because a credential may be able to read only some of them.
     *
     * @param ref a commit or a branch
     */
    List<Retries.Step<Checks>> checks(String ref);

    /** Leaves out the requests for changes that were dismissed or that their author's approval followed. */
    List<Review> reviews(long number) throws RunFailure;

    /** Returns the comments on the diff, oldest first, without those of any Postern. */
    List<ReviewComment> reviewComments(long number) throws RunFailure;

    /**
     * Returns false if the thread takes no reply, for example because it was deleted.
     *
     * @param key is hidden in the reply, so that a repeated call finds the reply and adds no other
     */
    boolean replyOnce(long number, ReviewThread thread, String key, String text) throws RunFailure;
}
