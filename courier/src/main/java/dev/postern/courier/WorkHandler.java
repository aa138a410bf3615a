package dev.postern.courier;

import dev.postern.courier.gate.Gate;
import dev.postern.protocol.Change;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.CourierMessage;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.CredentialSource;
import dev.postern.protocol.Event;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.FoundWork;
import dev.postern.protocol.KeptWork;
import dev.postern.protocol.Marker;
import dev.postern.protocol.Mask;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.WorkLine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/** Does what each message calls for: a checkpoint is kept, and the marker's work is kept and then delivered. */
final class WorkHandler {
    private final CourierPlan plan;
    private final Checkout checkout;
    private final Repository repository;
    private final PodPaths paths;
    private final Mask mask;
    private final EventLog log;
    private final RunSecrets secrets;
    private final Inbox inbox;
    private final Keeper keeper;
    private Gate gate;
    private CourierMessage.Checkpoint lastCheckpoint = new CourierMessage.Checkpoint(FoundWork.NONE, false);

    WorkHandler(CourierPlan plan, Checkout checkout, Repository repository, PodPaths paths, Mask mask, EventLog log)
            throws IOException {
        this.plan = plan;
        this.checkout = checkout;
        this.repository = repository;
        this.paths = paths;
        this.mask = mask;
        this.log = log;
        this.keeper = new Keeper(log);
        Path kept = paths.kept().resolve(KeptWork.BUNDLE);
        // The kubelet mounts a Secret's keys as links.
        Path real = Files.exists(kept) ? kept.toRealPath() : kept;
        this.inbox = new Inbox(
                repository,
                checkout,
                plan.source() instanceof CourierPlan.Kept ? _ -> real : paths::bundle,
                paths.courier());
        this.secrets = new RunSecrets(mask);
        secrets.read(paths.watched());
        if (plan.remote().credential() instanceof CredentialSource.Broker broker) {
            secrets.add("git_credential", broker.credential());
        }
        this.gate = new Gate(repository, plan.policy(), secrets.formats());
    }

    /** @param outdated whether a later message is already waiting */
    void checkpoint(CourierMessage.Checkpoint checkpoint, boolean outdated) throws IOException {
        lastCheckpoint = checkpoint;
        if (!outdated && (checkpoint.last() || keeper.hasRoom())) {
            keepCheckpoint();
        }
    }

    /** For a supervisor that is gone. Nothing says that the agent had finished, so nothing is delivered. */
    Event.Delivery keepLastCheckpoint() throws IOException {
        Event.Delivery event = Event.Delivery.withoutMarker();
        return keepCheckpoint().map(event::withKept).orElse(event);
    }

    /** The work is kept before the first push, so that whatever ends the courier after that does not cost it. */
    Event.Delivery keepAndDeliver(Marker marker, Publisher publisher, Brake brake) throws IOException {
        KeptBundle.Packer packer = packer(marker.work());
        Optional<KeptWork> all = keeper.keep(packer, marker);
        if (marker.exitCode() == 0) {
            log.emit(Event.Lifecycle.of(Event.Phase.DELIVERY, Event.Lifecycle.Progress.RUNNING, "checks"));
        }
        Errand errand = new Errand(plan, repository, checkout, inbox, gate, publisher, mask);
        Event.Delivery event = brake.unlessPulled(() -> errand.deliver(marker));
        Optional<KeptWork> undelivered = all;
        if (event.succeeded()) {
            undelivered = Optional.ofNullable(event.change())
                    .flatMap(
                            change -> keeper.keepRest(packer, marker.rest(), marker.summary(), pushed(marker, change)));
        }
        return undelivered.map(event::withKept).orElse(event).withUncommittedFiles(marker.uncommittedFiles());
    }

    private static KeptBundle.Pushed pushed(Marker marker, Change change) {
        return new KeptBundle.Pushed(
                ObjectId.fromString(marker.toDeliver().map(WorkLine::tip).orElseThrow()),
                ObjectId.fromString(change.commit()));
    }

    private Optional<KeptWork> keepCheckpoint() throws IOException {
        return keeper.keep(packer(lastCheckpoint.work()), lastCheckpoint);
    }

    /** A Secret may have been rotated since the last message, and then its new value is refused too. */
    private KeptBundle.Packer packer(FoundWork work) throws IOException {
        inbox.retain(work);
        if (secrets.read(paths.watched())) {
            gate = new Gate(repository, plan.policy(), secrets.formats());
        }
        return new KeptBundle.Packer(repository, checkout, inbox, gate, mask);
    }
}
