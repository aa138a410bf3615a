package dev.postern.forge;

import dev.postern.common.RunFailure;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The issues of one repository, of which its pull requests are a kind. Every write is safe to repeat. An
 * instance is for one thread at a time.
 */
public interface IssueTracker {

    record IssueSummary(long number, Instant updated, boolean pullRequest) {}

    /** @param reason why the user is not treated as a writer; empty for a writer */
    record Access(boolean canWrite, String reason) {
        public static final Access WRITE = new Access(true, "");
        public static final Access NONE = new Access(false, "that user cannot write to the repository");

        public static Access unknown(String remedy) {
            return new Access(false, "the forge does not show whether that user can write; " + remedy);
        }
    }

    /** @param attachments those that the forge shows beside the text */
    record IssueText(String title, String body, String url, List<String> attachments) {}

    /** @param edited whether the title or the body may have changed since the time in question */
    record CheckedText(IssueText text, boolean edited) {}

    /**
     * An issue, and the last time that the label was put on it.
     *
     * @param uses each time that it was, oldest first
     */
    record LabelledIssue(String id, String actor, Instant at, CheckedText text, List<Instant> uses) {}

    record IssueState(boolean open, boolean pullRequest, List<String> labels) {
        public boolean has(String label) {
            return labels.stream().anyMatch(label::equalsIgnoreCase);
        }
    }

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

    /** Returns the issues and pull requests, open or not, that were updated at this time or later. A check is no update. */
    List<IssueSummary> listUpdatedSince(Instant since) throws RunFailure;

    /** Returns empty if it was deleted. */
    Optional<IssueState> state(long number) throws RunFailure;

    /** Whether the label's last event took it off. */
    boolean wasUnlabelled(long number, String label) throws RunFailure;

    /** Returns the present text of an issue or a pull request that someone read at this time. */
    CheckedText textReadAt(long number, Instant time) throws RunFailure;

    /** Returns the id of the attachment at this address, or empty if the forge would not host one there. It makes no request. */
    Optional<String> attachmentAt(String address);

    IssueComments comments();

    PullRequestFeedback pullRequests();
}
