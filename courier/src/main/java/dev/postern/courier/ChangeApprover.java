package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.common.text.Text;
import dev.postern.courier.bundle.BundleImporter;
import dev.postern.courier.commits.CommitFinisher;
import dev.postern.courier.description.AgentSummary;
import dev.postern.courier.description.ChangeDetails;
import dev.postern.courier.description.PullRequestText;
import dev.postern.courier.description.RunResults;
import dev.postern.courier.policy.CommitRange;
import dev.postern.courier.policy.HistoryRule;
import dev.postern.courier.policy.PolicyChecker;
import dev.postern.courier.policy.PolicyViolation;
import dev.postern.courier.publish.ApprovedChange;
import dev.postern.forge.ForgeKind;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.git.CommitDiff;
import dev.postern.git.OwnCommits;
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
import org.eclipse.jgit.revwalk.RevCommit;

/** Imports a line of work and checks it against the policy. This is the only source of an {@link ApprovedChange}. */
record ChangeApprover(
        CourierPlan plan,
        Repository repository,
        BundleImporter importer,
        PolicyChecker checker,
        CommitFinisher finisher) {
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
        ChangeSummary checked = checker.check(range, branch, Map.of("the agent's summary", result.summary()));
        checkTemplates(range);

        AgentSummary summary = AgentSummary.parse(result.summary());
        String title = summary.titleOr(firstSubject(range));
        Optional<String> ownMessage = finisher.ownMessage(summary, title);
        ChangeSummary change =
                checked.withCommit(finisher.finish(range, ownMessage).name());
        String commands = plan.verifier() == null ? "" : plan.verifier().commands();
        PullRequestText text = new PullRequestText(
                plan,
                title,
                summary.text(),
                ChangeDetails.of(
                        repository,
                        range,
                        change,
                        commands,
                        omissions,
                        result.submission().uncommittedFiles()));
        PullRequestContent content = text.compose(new RunResults(1, null, List.of(), null), change.commit());
        // A reader sees the description without its escapes.
        String asShown = content.body().replace("\\", "").replace(ForgeTextEscaper.WORD_JOINER, "");
        checker.checkText(
                range,
                "the pull request's text",
                String.join("\n", content.title(), content.body(), asShown, ownMessage.orElse("")));
        return Optional.of(
                new ApprovedChange(change, range, contentDigest(range, ownMessage), text, touchesWorkflows(range)));
    }

    private void checkTemplates(CommitRange range) throws PolicyViolation, IOException {
        try {
            checker.checkText(
                    range,
                    "the pull request's title",
                    plan.pullRequest().title().fill("\n", "\n"));
            checker.checkText(
                    range, "the pull request's body", plan.pullRequest().body().fill("\n", "\n"));
        } catch (PolicyViolation violation) {
            throw violation.notOfTheAgent();
        }
    }

    /** A title that the agent merely rewords is no change, unless the recipe's template for messages makes it one. */
    private String contentDigest(CommitRange range, Optional<String> ownMessage) throws IOException {
        StringBuilder content = new StringBuilder(range.tip().getTree().name());
        for (CommitDiff diff : range.commits()) {
            if (!diff.differences().isEmpty()) {
                content.append(Text.sha256(repository
                        .parseCommit(diff.commit().copy())
                        .getFullMessage()
                        .getBytes(UTF_8)));
            }
        }
        ownMessage.filter(_ -> plan.commits().message() != null).ifPresent(content::append);
        return Text.sha256(content.toString().getBytes(UTF_8));
    }

    private Optional<String> firstSubject(CommitRange range) throws IOException {
        for (RevCommit id : range.newCommits().commits()) {
            RevCommit commit = repository.parseCommit(id.copy());
            if (commit.getParentCount() == 1 && !OwnCommits.hasMessage(commit.getFullMessage())) {
                return Optional.of(commit.getFirstMessageLine());
            }
        }
        return Optional.empty();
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
