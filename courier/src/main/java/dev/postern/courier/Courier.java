package dev.postern.courier;

import dev.postern.forge.Credentials;
import dev.postern.forge.Http;
import dev.postern.forge.Proposal;
import dev.postern.git.Repositories;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.Event;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.Json;
import dev.postern.protocol.Marker;
import dev.postern.protocol.Mask;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/** Waits for the supervisor's marker, delivers if there is something to deliver, and reports one event. */
public final class Courier {
    private final PodPaths paths;
    private final EventLog log;
    private final Mask mask = new Mask();

    public Courier(PodPaths paths, EventLog log) {
        this.paths = paths;
        this.log = log;
    }

    /** Returns the container's exit code. */
    public int run() {
        Event.Delivery event;
        try {
            CourierPlan plan = Json.read(paths.plan(), CourierPlan.class);
            event = Line.awaitMarker(plan, log)
                    .map(marker -> actOn(plan, marker).withUncommittedFiles(marker.uncommittedFiles()))
                    .orElseGet(() -> Event.Delivery.skipped("the agent's container ended without a result"));
        } catch (RunFailure | IOException e) {
            event = failed(e);
        }
        log.emitLast(event, paths.terminationMessage());
        return event.status() == Event.Delivery.Outcome.FAILED ? 1 : 0;
    }

    private Event.Delivery actOn(CourierPlan plan, Marker marker) {
        if (marker.exitCode() != 0) {
            return Event.Delivery.skipped("the agent exited with code " + marker.exitCode());
        }
        if (marker.problem() != null) {
            return Event.Delivery.failed(marker.problem());
        }
        if (marker.commit() == null) {
            return Event.Delivery.skipped(Event.Delivery.NO_NEW_COMMITS);
        }
        try (Repository repository = Repositories.openBare(paths.baseRepository())) {
            Checkout checkout = Json.read(paths.checkout(), Checkout.class);
            ObjectId commit = Outbox.importBundle(paths.bundle(), marker.commit(), repository);
            Optional<Work> work =
                    Work.inspect(repository, checkout, commit, plan.branches().head());
            if (work.isEmpty()) {
                return Event.Delivery.skipped(Event.Delivery.NO_NEW_COMMITS);
            }
            Proposal proposal = PullRequestText.compose(plan, work.get(), marker);
            Http http = new Http();
            Publisher publisher = new Publisher(plan, http, new Credentials(http, paths.secrets(), mask));
            return Event.Delivery.opened(
                    publisher.publish(repository, checkout.url(), commit, proposal),
                    work.get().change());
        } catch (RunFailure | IOException | RuntimeException | VirtualMachineError e) {
            // Whatever hostile bytes provoke in a library, the operator is owed a verdict.
            return failed(e);
        }
    }

    private Event.Delivery failed(Throwable cause) {
        return Event.Delivery.failed(mask.apply(RunFailure.describe(cause)));
    }
}
