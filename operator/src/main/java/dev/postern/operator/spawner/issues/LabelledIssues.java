package dev.postern.operator.spawner.issues;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.IssueTracker.IssueSummary;
import dev.postern.forge.IssueTracker.LabelledIssue;
import dev.postern.forge.markdown.BoundedMarkdown;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.protocol.plan.RepoName;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Decides whether the label on an issue starts a run. It does if a user with write access added it to the current text. */
final class LabelledIssues {
    private final IssueTracker tracker;
    private final RepoName repo;
    private final IgnoredRequests ignored;

    /** Issues whose label starts no run. They are not checked again until they change. */
    private final Set<IssueSummary> rejected = new HashSet<>();

    /** Issues that the forge listed with the label, but without an event for it. */
    private final Set<IssueSummary> withoutLabelEvent = new HashSet<>();

    LabelledIssues(IssueTracker tracker, RepoName repo, IgnoredRequests ignored) {
        this.tracker = tracker;
        this.repo = repo;
        this.ignored = ignored;
    }

    void retainOnly(List<IssueSummary> labelled) {
        Set<IssueSummary> current = Set.copyOf(labelled);
        rejected.retainAll(current);
        withoutLabelEvent.retainAll(current);
    }

    void startIfApproved(IssueSummary summary, Claims claims) throws RunFailure {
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
        Optional<LabelledIssue> issue = tracker.findLabelled(number, label);
        if (issue.isPresent()) {
            startIfApproved(summary, issue.get(), claims);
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

    private void startIfApproved(IssueSummary summary, LabelledIssue issue, Claims claims) throws RunFailure {
        long number = summary.number();
        Consumer<String> reportIgnored = reason -> ignored.label(claims, number, issue.id(), issue.actor(), reason);
        IssueTracker.Access access = tracker.access(issue.actor());
        if (!access.canWrite()) {
            reportIgnored.accept(access.reason());
            rejected.add(summary);
        } else if (issue.edited()) {
            reportIgnored.accept("the issue was edited or updated afterwards");
            claims.comments().editedAfterLabelling(number, issue.id());
            tracker.removeLabel(number, claims.spec().label());
        } else {
            try {
                start(number, issue, claims);
            } catch (BoundedMarkdown.TooLarge e) {
                reportIgnored.accept("the text of the issue is " + e.getMessage());
                claims.comments().tooLarge(number, issue.id(), e);
                tracker.removeLabel(number, claims.spec().label());
            }
        }
    }

    /** The Agent's name follows from the label's event, so one label never leads to two Agents. */
    private void start(long number, LabelledIssue issue, Claims claims) throws RunFailure {
        String title = Text.visible(issue.title());
        String body = HiddenTextStripper.markdown(issue.body());
        String agent = claims.store().spawner().getMetadata().getName() + "-issue-" + number + "-"
                + ObjectNames.hash(repo + issue.id()).substring(0, 6);
        Claim claim = new Claim(
                number,
                Claim.Step.CLAIMING,
                agent,
                title,
                claims.spec().workingLabel(),
                issue.at().toString(),
                0,
                null,
                0,
                List.of());
        claims.start(claim, new AgentSource.Issue(number, repo.toString(), title, body, issue.url(), null));
    }
}
