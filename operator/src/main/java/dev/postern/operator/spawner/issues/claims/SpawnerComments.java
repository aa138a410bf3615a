package dev.postern.operator.spawner.issues.claims;

import dev.postern.common.RunFailure;
import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.common.text.Text;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.PullRequestFeedback.ReviewThread;
import dev.postern.forge.markdown.BoundedMarkdown;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.planner.metadata.ObjectNames;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The comments that a spawner posts. Each has a hidden key, so it is posted once however often a step is retried. */
public record SpawnerComments(IssueTracker tracker, SpawnerStore store, SpawnerSpec.Issues spec) {
    public void showStatus(long issue, String text) throws RunFailure {
        tracker.comments().postOrEdit(issue, key("status-" + issue), text);
    }

    /** For a status that is about the claim's present run. */
    public void showStatusOfRun(Claim claim, String text) throws RunFailure {
        showStatus(
                claim.number(),
                text
                        + store.pageOf(claim.agent())
                                .map(page -> "\n\n[See the run](" + page + ")")
                                .orElse(""));
    }

    /** Gives one answer in each review thread, and one on each issue or pull request where something else was asked. */
    void reply(Claim claim, List<Request> taken, RunOutcome outcome) throws RunFailure {
        String nextStep =
                spec.commands() && outcome.blocksIssue() ? "\n\n" + StatusText.nextStep(claim, outcome, spec) : "";
        List<ReviewThread> threads = RunPrompt.threadsOf(taken);
        for (ReviewThread thread : threads) {
            String number = Integer.toString(threads.indexOf(thread) + 1);
            replyInThread(
                    claim.pullRequest(),
                    thread,
                    claim.agent() + "-thread-" + number,
                    outcome.describeWith(outcome.report().answers().getOrDefault(number, "")));
        }
        Set<Long> places = new LinkedHashSet<>();
        taken.stream().filter(request -> request.thread() == null).forEach(request -> places.add(request.place()));
        // An edit of the status comment notifies no one.
        if (taken.isEmpty() && spec.commands() && outcome.kind() == RunOutcome.Kind.QUESTION) {
            places.add(claim.number());
        }
        for (long place : places) {
            postOnce(place, claim.agent() + "-reply", outcome.describeWith("") + nextStep);
        }
    }

    public void replyInThread(long pullRequest, ReviewThread thread, String subject, String text) throws RunFailure {
        if (!tracker.pullRequests().replyOnce(pullRequest, thread, key(subject), text)) {
            postOnce(
                    pullRequest,
                    subject,
                    "This answers a review comment on "
                            + ForgeTextEscaper.escapeMarkdown(Text.singleLine(thread.path())) + ". " + text);
        }
    }

    /** For a spawner without commands, which has no status comment. */
    void stopped(Claim claim, RunOutcome outcome) throws RunFailure {
        String again = "To try again, add the label `" + spec.label() + "`.";
        if (outcome.kind() == RunOutcome.Kind.STOPPED) {
            postOnce(claim.number(), claim.agent(), outcome.describe() + "\n\n" + again);
        } else {
            postOnce(
                    claim.number(),
                    claim.hasRun() ? claim.agent() : claim.agent() + "-blocked",
                    "Postern has stopped work on this issue. Its Agent was `" + claim.agent()
                            + "`, and the reason is:\n\n" + outcome.reason() + "\n" + again);
        }
    }

    public void editedAfterLabelling(long issue, String labelEventId) throws RunFailure {
        postOnce(
                issue,
                "edited-" + labelEventId,
                "This issue was edited or updated after the label `" + spec.label()
                        + "` was added, so Postern has removed"
                        + " the label and started no run. To start one, review the current text and add the label again.");
    }

    public void tooLarge(long issue, String labelEventId, BoundedMarkdown.TooLarge limit) throws RunFailure {
        postOnce(
                issue,
                "too-large-" + labelEventId,
                "The text of this issue is " + limit.getMessage() + ", so Postern has removed the label `"
                        + spec.label()
                        + "` and started no run. To start one, shorten the text and add the label again.");
    }

    /** Each reason is posted only once on an issue, so a program that answers every comment with a command comes to an end. */
    public void commandRefused(long issue, String reason) throws RunFailure {
        postOnce(
                issue,
                "refused-" + issue + reason,
                "Postern has started no run for a command here, because " + reason + ".");
    }

    private void postOnce(long issue, String subject, String text) throws RunFailure {
        tracker.comments().postOnce(issue, key(subject), text);
    }

    /**
     * The key depends on the spawner's uid, so that no outsider can post it first to suppress the comment. It also depends on the repository, so
     * that nobody can copy it from the issue of the same number in another.
     */
    private String key(String subject) {
        return ObjectNames.hash(store.spawner().getMetadata().getUid() + store.selectedRepositoryId() + subject)
                .substring(0, 16);
    }
}
