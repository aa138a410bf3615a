package dev.postern.forge;

import dev.postern.common.RunFailure;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pull requests of one repository, and what would stop one. */
public interface Forge {
    record PullRequest(long number, String url, String body) {
        public boolean wasOpenedBy(String run) {
            return body.lines().anyMatch(PullRequestContent.footer(run)::equals);
        }
    }

    /** @param delivered false if the run announced a commit that the pull request does not show */
    record RunPullRequest(String url, boolean delivered) {}

    /**
     * @param readOnly whether the forge says that the credential may not push
     * @param forkRoot the repository at the top of its tree of forks; null if the forge does not say
     */
    record RepoState(
            boolean archived,
            boolean mirror,
            boolean takesPullRequests,
            boolean readOnly,
            @Nullable String forkRoot) {}

    /** The rule that refuses to create a branch, and the one that refuses to move it; each null if there is none. */
    record Protection(
            @Nullable String ruleAgainstCreation, @Nullable String ruleAgainstUpdate) {
        public static final Protection NONE = new Protection(null, null);
    }

    /** The open pull request with exactly this head and base. */
    Optional<PullRequest> findOpen(HeadAndBase headAndBase) throws RunFailure;

    /** The commits that merged pull requests from this head put on the base. Those from before {@code since} may be left out. */
    List<String> mergeCommits(HeadAndBase headAndBase, Instant since) throws RunFailure;

    /** The pull request, open or not, that a run which started then has opened or has set out to add to. */
    Optional<RunPullRequest> findPullRequestOfRun(HeadAndBase headAndBase, String run, String uid, Instant since)
            throws RunFailure;

    /** Empty if the API does not show the repository to this credential. */
    Optional<RepoState> describe() throws RunFailure;

    /** Only for a repository that the credential can see, since a hidden one lacks every branch. */
    boolean lacksBranch(String branch) throws RunFailure;

    /** The rules that the credential can read, and that refuse its push whatever the commits hold. */
    Protection protection(String branch) throws RunFailure;

    /** What git's own endpoint cannot say: whether a credential that is offered a push may move a branch with it. */
    default boolean hasPushPermission() throws RunFailure {
        return true;
    }

    /** Before a push to an open pull request, so that {@link #findPullRequestOfRun} can tell who pushed. Safe to repeat. */
    void announcePush(long number, String uid, String commit) throws RunFailure;

    /** Adds Markdown to an open pull request, once for each run. */
    void addNote(long number, String uid, String text) throws RunFailure;

    /** Returns the new pull request, or the one that is already open. */
    PullRequest open(HeadAndBase headAndBase, PullRequestContent content) throws RunFailure;

    /** Labels a pull request or an issue, and creates the labels that the repository lacks. */
    void label(long number, List<String> labels) throws RunFailure;

    /** @param reviewers user names, and teams as {@code org/team} */
    void requestReview(long number, List<String> reviewers) throws RunFailure;
}
