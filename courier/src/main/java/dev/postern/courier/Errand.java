package dev.postern.courier;

import dev.postern.courier.gate.Gate;
import dev.postern.courier.gate.HistoryRule;
import dev.postern.courier.gate.Violation;
import dev.postern.courier.gate.Work;
import dev.postern.forge.Proposal;
import dev.postern.forge.TransientFailure;
import dev.postern.forge.Unauthorized;
import dev.postern.git.Limits;
import dev.postern.protocol.Bounded;
import dev.postern.protocol.Change;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.Event;
import dev.postern.protocol.Marker;
import dev.postern.protocol.Mask;
import dev.postern.protocol.RunFailure;
import dev.postern.protocol.Text;
import dev.postern.protocol.WorkLine;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Repository;

/** One attempt to deliver: open the bundle, pass the gate, publish. */
record Errand(
        CourierPlan plan,
        Repository repository,
        Checkout checkout,
        Inbox inbox,
        Gate gate,
        Publisher publisher,
        Mask mask) {
    Event.Delivery deliver(Marker marker) {
        if (marker.exitCode() != 0) {
            return Event.Delivery.skipped("the agent exited with code " + marker.exitCode());
        }
        if (marker.obstacle() != null) {
            return Event.Delivery.failed(Event.Delivery.Cause.REFUSED, mask.apply(marker.obstacle()));
        }
        try {
            return deliverAllOrCommits(marker, Instant.now().plusSeconds(plan.timeoutSeconds()));
        } catch (RunFailure e) {
            Event.Delivery.Cause cause = switch (e) {
                case Violation _ -> Event.Delivery.Cause.POLICY;
                case Unauthorized _ -> Event.Delivery.Cause.CREDENTIAL;
                case TransientFailure _ -> Event.Delivery.Cause.UNAVAILABLE;
                default -> Event.Delivery.Cause.REFUSED;
            };
            return Event.Delivery.failed(cause, mask.apply(e.reason()));
        }
    }

    /** No one chose to commit the edits that were kept, so in a redelivery they must not hold the agent's own commits back. */
    private Event.Delivery deliverAllOrCommits(Marker marker, Instant deadline) throws RunFailure {
        List<String> omissions = plan.source() instanceof CourierPlan.Kept kept
                ? kept.omissions()
                : marker.rest().lines().stream()
                        .map(WorkLine::name)
                        .map(mask::apply)
                        .toList();
        try {
            return deliver(marker.toDeliver(), marker, omissions, deadline);
        } catch (Violation refusal) {
            WorkLine commits = marker.work().commits();
            if (!(plan.source() instanceof CourierPlan.Kept) || commits == null) {
                throw refusal;
            }
            String leftOut = mask.apply("the uncommitted edits were left out: " + refusal.reason());
            Event.Delivery event = deliver(
                    Optional.of(commits),
                    marker,
                    Stream.concat(Stream.of(leftOut), omissions.stream()).toList(),
                    deadline);
            if (event.url() == null) {
                throw refusal;
            }
            return event.withReason(leftOut);
        }
    }

    private Event.Delivery deliver(Optional<WorkLine> line, Marker marker, List<String> omissions, Instant deadline)
            throws RunFailure {
        Optional<Cleared> cleared = line.isEmpty()
                ? Optional.empty()
                : Bounded.call(
                        Duration.between(Instant.now(), deadline),
                        "checking the commits",
                        () -> check(line.get(), marker, omissions));
        if (cleared.isEmpty()) {
            return Event.Delivery.skipped(
                    omissions.isEmpty()
                            ? Event.Delivery.NO_NEW_COMMITS
                            : "the agent made no commit to deliver, but left " + Text.list(omissions));
        }
        Event.Delivery event = publisher.publish(cleared.get(), checkout.url(), deadline);
        return omissions.isEmpty() || event.url() == null
                ? event
                : event.withReason((plan.source() instanceof CourierPlan.Kept
                                ? "this differs from the agent's work: "
                                : "not in the pull request: ")
                        + Text.list(omissions)
                        + (event.reason() == null ? "" : "; " + event.reason()));
    }

    /** Empty if there is nothing to publish. */
    private Optional<Cleared> check(WorkLine line, Marker marker, List<String> omissions)
            throws RunFailure, IOException {
        WorkLine commits = marker.work().commits();
        // The bundle of the edits builds on that of the commits.
        if (commits != null) {
            openWhole(commits);
        }
        Work work = openWhole(line);
        if (work.changesNothing()) {
            return Optional.empty();
        }
        HistoryRule.check(repository, work, plan.branches().head(), plan.source() instanceof CourierPlan.Kept);
        CourierPlan.PullRequest wanted = plan.pullRequest();
        Change checked = gate.check(
                work,
                plan.branches().head(),
                Map.of(
                        "the agent's summary", marker.summary(),
                        "the pull request's title", wanted.title(),
                        "the pull request's body", String.join("\n", wanted.body())));
        boolean touchesWorkflows = work.steps().stream()
                .flatMap(step -> step.differences().stream())
                .anyMatch(difference -> difference.path().startsWith(".github/workflows/"));
        CommitMessages messages = CommitMessages.of(repository, work);
        Change change = new Change(
                checked.branch(),
                messages.inertTip().name(),
                checked.files(),
                checked.additions(),
                checked.deletions());
        String missing = PullRequestText.omissions(omissions);
        Proposal proposal = PullRequestText.compose(plan, messages.subjects(), change, marker, missing);
        gate.checkText(work, "the pull request's text", proposal.title() + "\n" + proposal.body());
        return Optional.of(new Cleared(change, proposal, missing, touchesWorkflows));
    }

    private Work openWhole(WorkLine line) throws RunFailure, IOException {
        if (line.problem() != null) {
            throw new RunFailure(line.name() + " cannot be delivered: " + line.problem());
        }
        return inbox.open(line, Limits.BUNDLE_BYTES);
    }
}
