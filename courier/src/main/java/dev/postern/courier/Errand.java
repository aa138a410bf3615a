package dev.postern.courier;

import dev.postern.courier.gate.Gate;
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
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.lib.Repository;

/** One attempt to deliver: open the parcel, pass the gate, publish. */
record Errand(CourierPlan plan, Repository repository, Checkout checkout, Gate gate, Publisher publisher, Mask mask) {
    Event.Delivery deliver(Shipment shipment) {
        Marker marker = shipment.marker();
        if (marker.exitCode() != 0) {
            return Event.Delivery.skipped("the agent exited with code " + marker.exitCode());
        }
        try {
            return deliverAllOrCommits(shipment, Instant.now().plusSeconds(plan.timeoutSeconds()));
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
    private Event.Delivery deliverAllOrCommits(Shipment shipment, Instant deadline) throws RunFailure {
        try {
            return deliver(shipment.toDeliver(), shipment.marker(), deadline);
        } catch (Violation refusal) {
            if (!(plan.source() instanceof CourierPlan.Kept)
                    || shipment.commits().isEmpty()) {
                throw refusal;
            }
            Event.Delivery event = deliver(shipment.commits(), shipment.marker(), deadline);
            if (event.url() == null) {
                throw refusal;
            }
            return event.withReason(mask.apply("the uncommitted edits were left out: " + refusal.reason()));
        }
    }

    private Event.Delivery deliver(Optional<Parcel> parcel, Marker marker, Instant deadline) throws RunFailure {
        Optional<Cleared> cleared = parcel.isEmpty()
                ? Optional.empty()
                : Bounded.call(
                        Duration.between(Instant.now(), deadline),
                        "checking the commits",
                        () -> check(parcel.get(), marker));
        return cleared.isEmpty()
                ? Event.Delivery.skipped(Event.Delivery.NO_NEW_COMMITS)
                : publisher.publish(cleared.get(), checkout.url(), deadline);
    }

    /** Empty if there is nothing to publish. */
    private Optional<Cleared> check(Parcel parcel, Marker marker) throws RunFailure, IOException {
        Work work = parcel.open(repository, checkout, Limits.BUNDLE_BYTES);
        if (work.changesNothing()) {
            return Optional.empty();
        }
        CourierPlan.PullRequest wanted = plan.pullRequest();
        Change change = gate.check(
                work,
                plan.branches().head(),
                Map.of(
                        "the agent's summary", marker.summary(),
                        "the pull request's title", wanted.title(),
                        "the pull request's body", String.join("\n", wanted.body())));
        boolean touchesWorkflows = work.steps().stream()
                .flatMap(step -> step.differences().stream())
                .anyMatch(difference -> difference.path().startsWith(".github/workflows/"));
        Proposal proposal = PullRequestText.compose(plan, subjects(work), change, marker);
        gate.checkText(work, "the pull request's text", proposal.title() + "\n" + proposal.body());
        return Optional.of(new Cleared(change, proposal, "", touchesWorkflows));
    }

    private List<String> subjects(Work work) throws IOException {
        List<String> subjects = new ArrayList<>();
        for (Work.Step step : work.commits()) {
            subjects.add(Text.cut(
                    repository.parseCommit(step.commit().copy()).getFirstMessageLine(),
                    PullRequestText.MAX_SUBJECT_CHARS));
        }
        return subjects;
    }
}
