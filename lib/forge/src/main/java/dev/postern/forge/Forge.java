package dev.postern.forge;

import dev.postern.common.RunFailure;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.InputPlan;
import dev.postern.protocol.remote.RepoName;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The pull requests of one repository, and the settings that could prevent one. An instance is for one thread at a time. */
public interface Forge {
    record PullRequest(long number, String url, String body) {
        public boolean wasOpenedBy(String run) {
            return body.lines().anyMatch(PullRequestContent.footer(run)::equals);
        }
    }

    record CommitStatus(boolean passed, String description, String url) {
        /** The name by which branch protection requires the status. */
        public static final String CONTEXT = "postern/verify";
    }

    record SignedCommit(String id, Author author) {}

    /** @param delivered false if the run announced a push, and the pull request does not contain that commit */
    record RunPullRequest(String url, boolean delivered) {}

    /**
     * @param name its path, which differs from the one that was asked for if it has moved
     * @param readOnly whether the forge says that the credential may not push
     * @param forkRoot the repository at the top of its tree of forks; null if the forge does not say
     */
    record RepoState(
            String id,
            String name,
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

        /**
         * Returns why a push to the branch is certain to be refused, if it is.
         *
         * @param signed whether the commits will be signed
         */
        public Optional<String> refusal(String branch, boolean exists, boolean signed, RepoName repo) {
            return Optional.ofNullable(exists ? ruleAgainstUpdate : ruleAgainstCreation)
                    .filter(rule -> !(signed && rule.equals(signatureRule)))
                    .map(
                            rule -> branch + " is a protected branch: the rule " + rule + " of " + repo
                                    + (rule.equals(signatureRule)
                                            ? " requires signed commits; set the recipe's delivery.signingKey or delivery.signWithApp, or choose another branch name"
                                            : " does not let the credential push to it; choose another branch name, or change the rule"));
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

    /** Returns the branch that a recipe's base means. It sends a request only for {@link Branches#DEFAULT_BRANCH}. */
    String resolveBase(String base) throws RunFailure;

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

    /**
     * Changes the description of an open pull request. If that is not possible, it adds a comment, once for each run.
     *
     * @param edit gets the description as it is now
     */
    void editDescription(long number, UnaryOperator<String> edit, String uid, String comment) throws RunFailure;

    /** Makes an open pull request a draft, or ready for review, unless it already is. */
    void setDraft(long number, boolean draft) throws RunFailure;

    /** Does nothing, and returns false, if the credential may not write commit statuses. */
    boolean postStatus(String commit, CommitStatus status) throws RunFailure;

    /** Has the forge create a commit from objects that it already has, and sign it as the credential's app. */
    default SignedCommit createSignedCommit(String message, String tree, List<String> parents) throws RunFailure {
        throw new RunFailure("only GitHub signs commits for an app: use delivery.signingKey in place of signWithApp");
    }

    /** Saves a file that an issue or a comment of this repository shows, and returns its media type. It fetches nothing else. */
    String saveAttachment(InputPlan.Attachment attachment, Path file, long maxBytes) throws RunFailure;

    /** Returns the new pull request, or the one that is already open. */
    PullRequest open(HeadAndBase headAndBase, PullRequestContent content) throws RunFailure;

    /** Labels a pull request or an issue, and creates the labels that the repository lacks. */
    void label(long number, List<String> labels) throws RunFailure;

    /** @param reviewers user names, and teams as {@code org/team} */
    void requestReview(long number, List<String> reviewers) throws RunFailure;
}
