package dev.postern.courier;

import dev.postern.courier.gate.Gate;
import dev.postern.courier.gate.Work;
import dev.postern.forge.Proposal;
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
        Duration timeout = Duration.ofSeconds(plan.timeoutSeconds());
        Instant deadline = Instant.now().plus(timeout);
        try {
            Optional<Parcel> parcel = shipment.toDeliver();
            Optional<Cleared> cleared = parcel.isEmpty()
                    ? Optional.empty()
                    : Bounded.call(timeout, "checking the commits", () -> check(parcel.get(), marker));
            return cleared.isEmpty()
                    ? Event.Delivery.skipped(Event.Delivery.NO_NEW_COMMITS)
                    : publisher.publish(cleared.get(), checkout.url(), deadline);
        } catch (RunFailure e) {
            return Event.Delivery.failed(mask.apply(e.reason()));
        }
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
        return Optional.of(new Cleared(change, proposal, touchesWorkflows));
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
