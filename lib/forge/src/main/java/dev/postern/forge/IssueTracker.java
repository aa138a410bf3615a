package dev.postern.forge;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.Retries;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The issues of one repository, and the checks and reviews of its pull requests. Every write is safe to repeat. An
 * instance is for one thread at a time.
 */
public interface IssueTracker {
    /** @param version changes whenever the issue does */
    record IssueSummary(long number, String version, boolean pullRequest) {}

    /** @param reason why the user is not treated as a writer; empty for a writer */
    record Access(boolean canWrite, String reason) {
        public static final Access WRITE = new Access(true, "");
        public static final Access NONE = new Access(false, "that user cannot write to the repository");

        public static Access unknown(String remedy) {
            return new Access(false, "the forge does not show whether that user can write; " + remedy);
        }
    }

    record IgnoredReview(String id, String author, String reason) {}

    /**
     * An issue, and the last time that the label was put on it.
     *
     * @param edited whether the title or body may have changed since
     */
    record LabelledIssue(String id, String actor, Instant at, boolean edited, String title, String body, String url) {}

    /** @param text fetches the text, which may take further requests */
    record Feedback(String id, Retries.Step<String> text) {}

    /** Returns the open issues and pull requests with this label, oldest first. */
    List<IssueSummary> listLabelled(String label) throws RunFailure;

    /** Returns empty if the issue is closed, or no longer has the label. */
    Optional<LabelledIssue> findLabelled(long issue, String label) throws RunFailure;

    /** Returns who last put the label on an issue or a pull request, or the empty string if the forge does not say. */
    String lastLabelledBy(long number, String label) throws RunFailure;

    /** Whether the user can push to the repository now. */
    Access access(String user) throws RunFailure;

    void createMissingLabels(List<String> labels) throws RunFailure;

    void addLabel(long issue, String label) throws RunFailure;

    void removeLabel(long issue, String label) throws RunFailure;

    /** @param key is hidden in the comment, so that a repeated call finds the comment and adds no other */
    void commentOnce(long issue, String key, String text) throws RunFailure;

    /** Returns the number of the pull request whose web page is at this address. */
    long pullRequestNumber(String webUrl);

    /** Returns empty once the pull request is closed or merged. */
    Optional<String> headCommitIfOpen(long pullRequest) throws RunFailure;

    /** Returns one step for each source of checks, because a credential may be able to read only some of them. */
    List<Retries.Step<List<Feedback>>> failedChecks(String commit);

    /** Returns the unresolved requests for changes that writers made after {@code since}, and passes the rest to {@code ignored}. */
    List<Feedback> changeRequests(long pullRequest, Instant since, Consumer<IgnoredReview> ignored) throws RunFailure;
}
