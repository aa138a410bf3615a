package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.git.Repositories;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.CourierMessage;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.Event;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.FoundWork;
import dev.postern.protocol.Json;
import dev.postern.protocol.KeptWork;
import dev.postern.protocol.Line;
import dev.postern.protocol.Marker;
import dev.postern.protocol.Mask;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RunFailure;
import dev.postern.protocol.WorkLine;
import dev.postern.sinks.Outlet;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jgit.lib.Repository;

/** Waits for the work, has it kept and delivered, and reports one event. */
public final class Courier {
    /** The log of a pod that is being deleted goes with its container, so the operator is given time to read it. */
    private static final Duration LINGER = Duration.ofSeconds(5);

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
        if (brake.isPulled() && event.holdsKeptWork()) {
            LockSupport.parkNanos(LINGER.toNanos());
        }
        return event.status() == Event.Delivery.Outcome.FAILED ? 1 : 0;
    }

    private Event.Delivery serve(CourierPlan plan, Checkout checkout) throws RunFailure, IOException {
        // Opened while the agent works, so that the delivery does not wait for it.
        try (Repository repository = Repositories.openBare(paths.baseRepository())) {
            Publisher publisher = new Publisher(plan, repository, paths, mask, outlet, brake);
            WorkHandler handler = new WorkHandler(plan, checkout, repository, paths, mask, outlet.log());
            Optional<Marker> marker = switch (plan.source()) {
                case CourierPlan.Supervisor supervisor -> awaitMarker(supervisor, handler);
                case CourierPlan.Kept kept -> Optional.of(markerOf(kept));
            };
            return marker.isPresent()
                    ? handler.keepAndDeliver(marker.get(), publisher, brake)
                    : handler.keepLastCheckpoint();
        }
    }

    /** Empty if the agent's container dies first. */
    private Optional<Marker> awaitMarker(CourierPlan.Supervisor plan, WorkHandler handler)
            throws RunFailure, IOException {
        try (Line line = Line.acceptOne(plan.linePort(), this::onConnected)) {
            Instant backstop = Instant.now().plusSeconds(plan.backstopSeconds());
            while (true) {
                line.limitSilence(
                        Collections.max(List.of(Duration.between(Instant.now(), backstop), Duration.ofSeconds(1))));
                switch (line.receive(CourierMessage.class).orElse(null)) {
                    case CourierMessage.Checkpoint checkpoint -> handler.checkpoint(checkpoint, line.hasMore());
                    case Marker marker -> {
                        return Optional.of(marker);
                    }
                    case null -> {
                        return Optional.empty();
                    }
                }
            }
        } catch (SocketTimeoutException _) {
            handler.keepLastCheckpoint();
            throw new RunFailure("the supervisor was still silent after the deadline");
        }
    }

    /** The operator learns from this event that the supervisor started, and so that a verdict will come. */
    private void onConnected() {
        hasWork = true;
        outlet.log().emit(Event.Lifecycle.of(Event.Phase.AGENT, Event.Lifecycle.Progress.RUNNING, null));
    }

    /** Kept work is delivered as if its agent had just succeeded. */
    private Marker markerOf(CourierPlan.Kept kept) throws RunFailure, IOException {
        hasWork = true;
        if (!Files.exists(paths.kept().resolve(KeptWork.BUNDLE))) {
            throw new RunFailure("the Secret " + kept.secret() + " with the kept work is gone");
        }
        String summary = new String(Files.readAllBytes(paths.kept().resolve(KeptWork.SUMMARY)), UTF_8);
        WorkLine commits = kept.withoutEdits() == null ? null : new WorkLine("the commits", kept.withoutEdits(), null);
        return new Marker(
                0,
                summary,
                new FoundWork(commits, new WorkLine("the kept work", kept.commit(), null), List.of()),
                true,
                0,
                null);
    }
}
