package dev.postern.operator.spawner.issues;

import dev.postern.common.RunFailure;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.IssueTracker.IssueSummary;
import dev.postern.forge.IssueTracker.LabelledIssue;
import dev.postern.forge.markdown.BoundedMarkdown;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.Conversation;
import dev.postern.operator.spawner.issues.claims.Request;
import dev.postern.operator.spawner.issues.claims.StatusLimits;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Decides whether the label on an issue starts a run. It does if a user with write access added it to the current text. */
final class LabelledIssues {
    private final IssueTracker tracker;
    private final IgnoredRequests ignored;

    /** Issues whose label starts no run. They are not checked again until they change. */
    private final Set<IssueSummary> rejected = new HashSet<>();

    /** Issues that the forge listed with the label, but without an event for it. */
    private final Set<IssueSummary> withoutLabelEvent = new HashSet<>();

    LabelledIssues(IssueTracker tracker, IgnoredRequests ignored) {
        this.tracker = tracker;
        this.ignored = ignored;
    }

    void retainOnly(List<IssueSummary> labelled) {
        Set<IssueSummary> current = Set.copyOf(labelled);
        rejected.retainAll(current);
        withoutLabelEvent.retainAll(current);
    }

    void startIfApproved(IssueSummary summary, Claims claims, FaultFinder faults) throws RunFailure {
        if (rejected.contains(summary)) {
            return;
        }
        long number = summary.number();
        String label = claims.spec().label();
        if (summary.pullRequest()) {
            String actor = tracker.lastLabelledBy(number, label);
            ignored.label(claims, number, "by-" + actor, actor, "that is a pull request, not an issue");
            rejected.add(summary);
            return;
        }
        if (claims.find(number).isEmpty() && !claims.limits().hasRoomForClaim()) {
            ignored.waitingLabel(claims, number, StatusLimits.FULL_REASON);
            return;
        }
        Optional<LabelledIssue> issue = tracker.findLabelled(number, label);
        if (issue.isPresent()) {
            startIfApproved(summary, issue.get(), claims, faults);
        } else if (!withoutLabelEvent.add(summary)) {
            // This waits for a second poll, because the label may just have been removed, or its event may be late.
            ignored.label(
                    claims,
                    number,
                    "unrecorded",
                    "",
                    "the forge has no record of who added it. Remove the label and add it again");
        }
    }

    private void startIfApproved(IssueSummary summary, LabelledIssue issue, Claims claims, FaultFinder faults)
            throws RunFailure {
        long number = summary.number();
        Consumer<String> reportIgnored = reason -> ignored.label(claims, number, issue.id(), issue.actor(), reason);
        IssueTracker.Access access = tracker.access(issue.actor());
        if (!access.canWrite()) {
            reportIgnored.accept(access.reason());
            rejected.add(summary);
            return;
        }
        if (LoopGuard.lastStreak(issue.uses()).size() > LoopGuard.MAX_IN_A_ROW) {
            reportIgnored.accept(LoopGuard.reason("such labels"));
            rejected.add(summary);
            return;
        }
        ApprovedTexts texts = new ApprovedTexts(
                tracker, claims.find(number).map(claims::conversationOf).orElse(Conversation.EMPTY));
        try {
            if (texts.addTask(number, issue.text())) {
                accept(number, issue, texts.conversation(), claims, faults);
                return;
            }
            reportIgnored.accept("the issue was edited or updated afterwards");
            claims.comments().editedAfterLabelling(number, issue.id());
        } catch (BoundedMarkdown.TooLarge e) {
            reportIgnored.accept("the text of the issue is " + e.getMessage());
            claims.comments().tooLarge(number, issue.id(), e);
        }
        tracker.removeLabel(number, claims.spec().label());
    }

    /** The new claim keeps the pull request of an earlier one, so that a run which fails does not end the watch. */
    private void accept(long number, LabelledIssue issue, Conversation approved, Claims claims, FaultFinder faults)
            throws RunFailure {
        Request label = new Request("label-" + issue.id(), Request.Kind.LABEL, issue.actor(), number, "", null);
        Conversation conversation = approved.plus(label);
        Claim fresh = claims.newClaim(number, issue.id(), issue.at(), conversation.title());
        Claim claim = claims.find(number)
                .map(old -> fresh.withPullRequest(old.pullRequest())
                        .withBranch(old.branch())
                        .withPending(old.pending())
                        .withHandled(old.handledReviews()))
                .orElse(fresh)
                .plusRequest(label.id());
        claims.save(number, conversation);
        if (claims.canStartAnother()) {
            new WaitingClaims(claims).startNext(claim, conversation, faults.find(claim, true));
        } else {
            claims.save(claim);
        }
    }
}
