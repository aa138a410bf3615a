package dev.postern.courier;

import dev.postern.common.RunFailure;
import dev.postern.courier.bundle.BundleImporter;
import dev.postern.courier.policy.CommitRange;
import dev.postern.courier.policy.HistoryRule;
import dev.postern.courier.policy.PolicyChecker;
import dev.postern.courier.publish.ApprovedChange;
import dev.postern.courier.publish.CommitMessages;
import dev.postern.courier.publish.PullRequestText;
import dev.postern.forge.ForgeKind;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.git.WorkLimits;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.CourierPlan;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.lib.Repository;

/** Imports a line of work and runs every check on it. This is the only source of an {@link ApprovedChange}. */
record ChangeApprover(CourierPlan plan, Repository repository, BundleImporter importer, PolicyChecker checker) {
    /**
     * Returns empty if the line changes nothing, and throws if it must not be published.
     *
     * @param omissions the names of the work that the pull request will lack
     */
    Optional<ApprovedChange> approve(WorkLine line, AgentResult result, List<String> omissions)
            throws RunFailure, IOException {
        WorkLine commits = result.work().commits();
        // The bundle of the edits builds on that of the commits.
        if (commits != null) {
            importComplete(commits);
        }
        CommitRange range = importComplete(line);
        if (range.changesNothing()) {
            return Optional.empty();
        }
        String branch = plan.branches().head();
        HistoryRule.check(repository, range, branch, plan.source() instanceof CourierPlan.FromKeptWork);
        ChangeSummary checked = checker.check(range, branch, publishedTexts(result));

        CommitMessages messages = CommitMessages.of(repository, range);
        ChangeSummary change = checked.withCommit(messages.escapedTip().name());
        String omissionsSection = PullRequestText.omissions(omissions);
        PullRequestContent content =
                PullRequestText.compose(plan, messages.subjects(), change, result, omissionsSection);
        checker.checkText(range, "the pull request's text", content.title() + "\n" + content.body());
        return Optional.of(new ApprovedChange(
                change,
                content,
                PullRequestText.note(plan, change, result, omissionsSection),
                touchesWorkflows(range)));
    }

    private Map<String, String> publishedTexts(AgentResult result) {
        return Map.of(
                "the agent's summary", result.summary(),
                "the pull request's title", plan.pullRequest().title(),
                "the pull request's body", String.join("\n", plan.pullRequest().body()));
    }

    private boolean touchesWorkflows(CommitRange range) {
        ForgeKind forge = ForgeKinds.byId(plan.pullRequest().target().kind());
        return range.allDiffs().stream()
                .flatMap(diff -> diff.differences().stream())
                .anyMatch(difference -> forge.needsWorkflowPermission(difference.path()));
    }

    private CommitRange importComplete(WorkLine line) throws RunFailure, IOException {
        if (line.problem() != null) {
            throw new RunFailure(line.name() + " cannot be delivered: " + line.problem());
        }
        return importer.importLine(line, WorkLimits.BUNDLE_BYTES);
    }
}
