package dev.postern.courier;

import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Text;
import dev.postern.courier.bundle.BundleImporter;
import dev.postern.courier.policy.CommitRange;
import dev.postern.courier.policy.HistoryRule;
import dev.postern.courier.policy.PolicyChecker;
import dev.postern.courier.policy.PolicyViolation;
import dev.postern.courier.publish.ApprovedChange;
import dev.postern.courier.publish.CommitMessages;
import dev.postern.courier.publish.Publisher;
import dev.postern.courier.publish.PullRequestText;
import dev.postern.forge.ForgeKind;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.git.WorkLimits;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.CourierPlan;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Repository;

/** One attempt to deliver: open the bundle, pass the gate, publish. */
record DeliveryAttempt(
        CourierPlan plan,
        Repository repository,
        Checkout checkout,
        BundleImporter importer,
        PolicyChecker checker,
        Publisher publisher,
        SecretMasker masker) {
    Event.Delivery deliver(AgentResult result) {
        if (result.exitCode() != 0) {
            return Event.Delivery.skipped("the agent exited with code " + result.exitCode());
        }
        if (result.submission().obstacle() != null) {
            return Event.Delivery.failed(
                    Event.Delivery.Cause.REFUSED,
                    masker.apply(result.submission().obstacle()));
        }
        try {
            return deliverAllOrCommits(result, Instant.now().plusSeconds(plan.timeoutSeconds()));
        } catch (RunFailure e) {
            Event.Delivery.Cause cause = switch (e) {
                case PolicyViolation _ -> Event.Delivery.Cause.POLICY;
                case Unauthorized _ -> Event.Delivery.Cause.CREDENTIAL;
                case TransientFailure _ -> Event.Delivery.Cause.UNAVAILABLE;
                default -> Event.Delivery.Cause.REFUSED;
            };
            return Event.Delivery.failed(cause, masker.apply(e.explanation()));
        }
    }

    /** No one chose to commit the edits that were kept, so in a redelivery they must not hold the agent's own commits back. */
    private Event.Delivery deliverAllOrCommits(AgentResult result, Instant deadline) throws RunFailure {
        List<String> omissions = plan.source() instanceof CourierPlan.Kept kept
                ? kept.omissions()
                : result.submission().remainder().lines().stream()
                        .map(WorkLine::name)
                        .map(masker::apply)
                        .toList();
        try {
            return deliver(result.submission().toDeliver(), result, omissions, deadline);
        } catch (PolicyViolation refusal) {
            WorkLine commits = result.work().commits();
            if (!(plan.source() instanceof CourierPlan.Kept) || commits == null) {
                throw refusal;
            }
            String leftOut = masker.apply("the uncommitted edits were left out: " + refusal.explanation());
            Event.Delivery event = deliver(
                    Optional.of(commits),
                    result,
                    Stream.concat(Stream.of(leftOut), omissions.stream()).toList(),
                    deadline);
            if (event.url() == null) {
                throw refusal;
            }
            return event.withReason(leftOut);
        }
    }

    private Event.Delivery deliver(
            Optional<WorkLine> line, AgentResult result, List<String> omissions, Instant deadline) throws RunFailure {
        Optional<ApprovedChange> cleared = line.isEmpty()
                ? Optional.empty()
                : TimeLimit.call(
                        Duration.between(Instant.now(), deadline),
                        "checking the commits",
                        () -> check(line.get(), result, omissions));
        if (cleared.isEmpty()) {
            return omissions.isEmpty()
                    ? Event.Delivery.noNewCommits()
                    : Event.Delivery.skipped(
                            "the agent made no commit to deliver, but left " + Text.shortList(omissions));
        }
        Event.Delivery event = publisher.publish(cleared.get(), checkout.url(), deadline);
        return omissions.isEmpty() || event.url() == null
                ? event
                : event.withReason((plan.source() instanceof CourierPlan.Kept
                                ? "this differs from the agent's work: "
                                : "not in the pull request: ")
                        + Text.shortList(omissions)
                        + (event.reason() == null ? "" : "; " + event.reason()));
    }

    /** Empty if there is nothing to publish. */
    private Optional<ApprovedChange> check(WorkLine line, AgentResult result, List<String> omissions)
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
        HistoryRule.check(repository, range, plan.branches().head(), plan.source() instanceof CourierPlan.Kept);
        CourierPlan.PullRequest wanted = plan.pullRequest();
        ChangeSummary checked = checker.check(
                range,
                plan.branches().head(),
                Map.of(
                        "the agent's summary", result.summary(),
                        "the pull request's title", wanted.title(),
                        "the pull request's body", String.join("\n", wanted.body())));
        ForgeKind forge = ForgeKinds.byId(wanted.target().kind());
        boolean touchesWorkflows = range.steps().stream()
                .flatMap(step -> step.differences().stream())
                .anyMatch(difference -> forge.needsWorkflowPermission(difference.path()));
        CommitMessages messages = CommitMessages.of(repository, range);
        ChangeSummary change = new ChangeSummary(
                checked.branch(),
                messages.escapedTip().name(),
                checked.files(),
                checked.additions(),
                checked.deletions());
        String missing = PullRequestText.omissions(omissions);
        PullRequestContent content = PullRequestText.compose(plan, messages.subjects(), change, result, missing);
        checker.checkText(range, "the pull request's text", content.title() + "\n" + content.body());
        return Optional.of(new ApprovedChange(change, content, missing, touchesWorkflows));
    }

    private CommitRange importComplete(WorkLine line) throws RunFailure, IOException {
        if (line.problem() != null) {
            throw new RunFailure(line.name() + " cannot be delivered: " + line.problem());
        }
        return importer.importLine(line, WorkLimits.BUNDLE_BYTES);
    }
}
