package dev.postern.operator.spawner.issues;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.markdown.BoundedMarkdown;
import dev.postern.planner.metadata.ObjectNames;

/** The comments that a spawner posts on issues. Each has a hidden key, so it is posted once however often a step is retried. */
record IssueComments(IssueTracker tracker, String spawnerUid, String label) {
    private static final int MAX_REASON_CHARS = 2000;

    void stopped(Claim claim, String reason) throws RunFailure {
        postOnce(claim.number(), claim.agent(), """
                Postern has stopped work on this issue. Its Agent was `%s`, and the reason is:

                %s
                To try again, add the label `%s`.""".formatted(
                claim.agent(), ForgeTextEscaper.codeBlock(new SecretMasker().apply(reason), MAX_REASON_CHARS), label));
    }

    void editedAfterLabelling(long issue, String labelEventId) throws RunFailure {
        postOnce(
                issue,
                "edited-" + labelEventId,
                "This issue was edited or updated after the label `" + label + "` was added, so Postern has removed"
                        + " the label and started no run. To start one, review the current text and add the label again.");
    }

    void tooLarge(long issue, String labelEventId, BoundedMarkdown.TooLarge limit) throws RunFailure {
        postOnce(
                issue,
                "too-large-" + labelEventId,
                "The text of this issue is " + limit.getMessage() + ", so Postern has removed the label `" + label
                        + "` and started no run. To start one, shorten the text and add the label again.");
    }

    /** The key depends on the spawner's uid, so that no outsider can post it first to suppress the comment. */
    private void postOnce(long issue, String subject, String text) throws RunFailure {
        tracker.commentOnce(issue, ObjectNames.hash(spawnerUid + subject).substring(0, 16), text);
    }
}
