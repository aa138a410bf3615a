package dev.postern.courier;

import dev.postern.courier.gate.Gate;
import dev.postern.git.Repositories;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.CredentialSource;
import dev.postern.protocol.Event;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.Json;
import dev.postern.protocol.Line;
import dev.postern.protocol.Marker;
import dev.postern.protocol.Mask;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RunFailure;
import dev.postern.sinks.Outlet;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.jgit.lib.Repository;

/** Waits for the work, has it delivered or kept, and reports one event. */
public final class Courier {
    private final PodPaths paths;
    private final Mask mask = new Mask();
    private final Outlet outlet;
    private final Brake brake = new Brake();
    private volatile boolean hasWork;

    public Courier(PodPaths paths, EventLog log) {
        this.paths = paths;
        this.outlet = new Outlet(log, mask);
    }

    /** Lets no push begin. Returns whether there is, or may yet be, work that exiting now would lose. */
    public boolean stop() {
        brake.pull();
        return hasWork;
    }

    /** Returns the container's exit code. */
    public int run() {
        Event.Delivery event;
        try {
            outlet.connect(paths);
            Checkout checkout = Json.read(paths.checkout(), Checkout.class);
            event = serve(Json.read(paths.plan(), CourierPlan.class).onBranch(checkout.branch()), checkout);
        } catch (RunFailure | IOException e) {
            event = Event.Delivery.lost(mask.apply(RunFailure.describe(e)));
        }
        outlet.emitLast(event, paths.terminationMessage());
        return event.status() == Event.Delivery.Outcome.FAILED ? 1 : 0;
    }

    private Event.Delivery serve(CourierPlan plan, Checkout checkout) throws RunFailure, IOException {
        RunSecrets secrets = new RunSecrets(mask);
        secrets.read(paths.watched());
        if (plan.remote().credential() instanceof CredentialSource.Broker broker) {
            secrets.add("git_credential", broker.credential());
        }
        // Opened while the agent works, so that the delivery does not wait for it.
        try (Repository repository = Repositories.openBare(paths.baseRepository())) {
            Publisher publisher = new Publisher(plan, repository, paths, mask, outlet, brake);
            Optional<Shipment> shipment = receive(plan.source());
            if (shipment.isEmpty()) {
                return Event.Delivery.withoutMarker();
            }
            secrets.read(paths.watched());
            Gate gate = new Gate(repository, plan.policy(), secrets.formats());
            if (shipment.get().marker().exitCode() == 0) {
                outlet.log().emit(Event.Lifecycle.of(Event.Phase.DELIVERY, Event.Lifecycle.Progress.RUNNING, "checks"));
            }
            Errand errand = new Errand(plan, repository, checkout, gate, publisher, mask);
            Event.Delivery event = brake.unlessPulled(() -> errand.deliver(shipment.get()));
            Keeper keeper = new Keeper(repository, checkout, gate, outlet.log(), mask);
            return keeper.keep(shipment.get(), event.succeeded())
                    .map(event::withKept)
                    .orElse(event)
                    .withUncommittedFiles(shipment.get().marker().uncommittedFiles());
        }
    }

    private Optional<Shipment> receive(CourierPlan.Source source) throws RunFailure, IOException {
        return switch (source) {
            case CourierPlan.Supervisor supervisor ->
                awaitMarker(supervisor).map(marker -> Shipment.inOutbox(marker, paths));
            case CourierPlan.Kept kept -> {
                hasWork = true;
                yield Optional.of(Shipment.kept(kept, paths));
            }
        };
    }

    /** Empty if the agent's container dies first. */
    private Optional<Marker> awaitMarker(CourierPlan.Supervisor plan) throws RunFailure, IOException {
        try (Line line = Line.acceptOne(plan.linePort(), this::onConnected)) {
            line.limitSilence(Duration.ofSeconds(plan.backstopSeconds()));
            return line.receive(Marker.class);
        } catch (SocketTimeoutException _) {
            throw new RunFailure("the supervisor was still silent after the deadline");
        }
    }

    /** The operator learns from this event that the supervisor started, and so that a verdict will come. */
    private void onConnected() {
        hasWork = true;
        outlet.log().emit(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.RUNNING, null));
    }
}
