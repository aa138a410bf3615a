package dev.postern.forge;

import dev.postern.common.RunFailure;
import dev.postern.protocol.plan.RepoName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pull requests of one repository, and the settings that could prevent one. An instance is for one thread at a time. */
public interface Forge {
    record PullRequest(long number, String url, String body) {
        public boolean wasOpenedBy(String run) {
            return body.lines().anyMatch(PullRequestContent.footer(run)::equals);
        }
    }

    /** @param delivered false if the run announced a push, and the pull request does not contain that commit */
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

    /**
     * The rules for one branch. Each field is null if there is no such rule.
     *
     * @param ruleAgainstCreation the name of a rule that is certain to refuse the push that creates the branch
     * @param ruleAgainstUpdate the same for a push to the existing branch
     * @param signatureRule the name of a rule that requires signed commits, whoever may bypass it
     * @param doubt why a push may be refused all the same
     */
    record Protection(
            @Nullable String ruleAgainstCreation,
            @Nullable String ruleAgainstUpdate,
            @Nullable String signatureRule,
            @Nullable String doubt) {
        public static final Protection NONE = new Protection(null, null, null, null);

        /** Returns why a push to the branch is certain to be refused, if it is. */
        public Optional<String> refusal(String branch, boolean exists, RepoName repo) {
            return Optional.ofNullable(exists ? ruleAgainstUpdate : ruleAgainstCreation)
                    .map(rule -> branch + " is a protected branch: the rule " + rule + " of " + repo
                            + (rule.equals(signatureRule)
                                    ? " requires signed commits, and Postern's are not signed"
                                    : " does not let the credential push to it")
                            + "; choose another branch name, or change the rule");
        }
    }

    /** Returns the open pull request with exactly this head and base. */
    Optional<PullRequest> findOpen(HeadAndBase headAndBase) throws RunFailure;

    /** Returns the merge commits of the pull requests from this head. Those from before {@code since} may be left out. */
    List<String> mergeCommits(HeadAndBase headAndBase, Instant since) throws RunFailure;

    /**
     * Returns the pull request, open or not, that a run opened or announced a push to.
     *
     * @param since when the run started
     */
    Optional<RunPullRequest> findPullRequestOfRun(HeadAndBase headAndBase, String run, String uid, Instant since)
            throws RunFailure;

    /** Returns empty if the API does not show the repository to this credential. */
    Optional<RepoState> describe() throws RunFailure;

    /** Call this only for a repository that the credential can see, since a hidden one seems to lack every branch. */
    boolean lacksBranch(String branch) throws RunFailure;

    /** Returns the rules that refuse any push by this credential, as far as the credential can read them. */
    Protection protection(String branch) throws RunFailure;

    /** Some forges let any reader start a push, so git's own endpoint cannot tell whether the credential may update a branch. */
    default boolean hasPushPermission() throws RunFailure {
        return true;
    }

    /** It changes nothing on the forge. */
    void checkMayOpenPullRequests() throws RunFailure;

    /** It changes nothing on the forge. */
    void checkMayWriteIssues() throws RunFailure;

    /** Returns the user whom the credential belongs to; empty if the forge does not say. */
    Optional<String> userName() throws RunFailure;

    /** Records a coming push to an open pull request, for {@link #findPullRequestOfRun}. It is safe to repeat. */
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
