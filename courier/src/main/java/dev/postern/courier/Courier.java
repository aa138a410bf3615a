package dev.postern.courier;

import dev.postern.courier.gate.Gate;
import dev.postern.git.Repositories;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.CredentialSource;
import dev.postern.protocol.Event;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.Json;
import dev.postern.protocol.Mask;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.util.Optional;
import org.eclipse.jgit.lib.Repository;

/** Waits for the work, has it delivered or kept, and reports one event. */
public final class Courier {
    private final PodPaths paths;
    private final EventLog log;
    private final Mask mask = new Mask();
    private volatile boolean hasWork;

    public Courier(PodPaths paths, EventLog log) {
        this.paths = paths;
        this.log = log;
    }

    /** Whether there is, or may yet be, work that stopping now would lose. */
    public boolean hasWork() {
        return hasWork;
    }

    /** Returns the container's exit code. */
    public int run() {
        Event.Delivery event;
        try {
            event = serve(Json.read(paths.plan(), CourierPlan.class));
        } catch (RunFailure | IOException e) {
            event = Event.Delivery.lost(mask.apply(RunFailure.describe(e)));
        }
        log.emitLast(event, paths.terminationMessage());
        return event.status() == Event.Delivery.Outcome.FAILED ? 1 : 0;
    }

    private Event.Delivery serve(CourierPlan plan) throws RunFailure, IOException {
        RunSecrets secrets = new RunSecrets(mask);
        secrets.read(paths.watched());
        if (plan.remote().credential() instanceof CredentialSource.Broker broker) {
            secrets.add("git_credential", broker.credential());
        }
        // Opened while the agent works, so that the delivery does not wait for it.
        try (Repository repository = Repositories.openBare(paths.baseRepository())) {
            Publisher publisher = new Publisher(plan, repository, paths, mask, log);
            Optional<Shipment> shipment = receive(plan.source());
            if (shipment.isEmpty()) {
                return Event.Delivery.withoutMarker();
            }
            secrets.read(paths.watched());
            Checkout checkout = Json.read(paths.checkout(), Checkout.class);
            Gate gate = new Gate(repository, plan.policy(), secrets.formats());
            Event.Delivery event =
                    new Errand(plan, repository, checkout, gate, publisher, mask).deliver(shipment.get());
            Keeper keeper = new Keeper(repository, checkout, gate, log, mask);
            return keeper.keep(shipment.get(), event.succeeded())
                    .map(event::withKept)
                    .orElse(event)
                    .withUncommittedFiles(shipment.get().marker().uncommittedFiles());
        }
    }

    private Optional<Shipment> receive(CourierPlan.Source source) throws RunFailure, IOException {
        return switch (source) {
            case CourierPlan.Supervisor supervisor ->
                Line.awaitMarker(supervisor, this::onConnected).map(marker -> Shipment.inOutbox(marker, paths));
            case CourierPlan.Kept kept -> {
                hasWork = true;
                yield Optional.of(Shipment.kept(kept, paths));
            }
        };
    }

    /** The operator learns from this event that the supervisor started, and so that a verdict will come. */
    private void onConnected() {
        hasWork = true;
        log.emit(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.RUNNING, null));
    }
}
