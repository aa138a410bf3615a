package dev.postern.courier;

import dev.postern.common.secrets.SecretMasker;
import dev.postern.courier.bundle.BundleImporter;
import dev.postern.courier.bundle.KeptWorkExporter;
import dev.postern.courier.bundle.KeptWorkPacker;
import dev.postern.courier.policy.PolicyChecker;
import dev.postern.courier.policy.RunSecrets;
import dev.postern.courier.publish.Publisher;
import dev.postern.courier.publish.PushCancellation;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/**
 * Handles the supervisor's messages. A checkpoint is kept, and the work in the agent's result is kept and then
 * delivered.
 */
final class DeliveryCoordinator {
    private final CourierPlan plan;
    private final Checkout checkout;
    private final Repository repository;
    private final PodPaths paths;
    private final SecretMasker masker;
    private final EventLog log;
    private final RunSecrets secrets;
    private final BundleImporter importer;
    private final KeptWorkExporter exporter;
    private PolicyChecker checker;
    private CourierMessage.Checkpoint lastCheckpoint = new CourierMessage.Checkpoint(FoundWork.NONE, false);

    DeliveryCoordinator(
            CourierPlan plan,
            Checkout checkout,
            Repository repository,
            PodPaths paths,
            SecretMasker masker,
            EventLog log)
            throws IOException {
        this.plan = plan;
        this.checkout = checkout;
        this.repository = repository;
        this.paths = paths;
        this.masker = masker;
        this.log = log;
        this.exporter = new KeptWorkExporter(log);

        this.importer = new BundleImporter(repository, checkout, bundleOfTip(plan, paths), paths.courier());
        this.secrets = new RunSecrets(masker);
        secrets.read(paths.scannedSecrets());
        if (plan.remote().credential() instanceof CredentialSource.Broker broker) {
            // The value is only searched for here. PushCredentialReader is what exchanges it for a push credential.
            secrets.add("git_credential", broker.credential());
        }
        this.checker = new PolicyChecker(repository, plan.policy(), secrets.formats());
    }

    private static Function<String, Path> bundleOfTip(CourierPlan plan, PodPaths paths) throws IOException {
        if (!(plan.source() instanceof CourierPlan.FromKeptWork)) {
            return paths::bundle;
        }
        Path kept = paths.kept().resolve(KeptFile.BUNDLE.key());
        // The kubelet mounts a Secret's keys as links, and the importer follows no link.
        Path real = Files.exists(kept) ? kept.toRealPath() : kept;
        return _ -> real;
    }

    /** @param outdated whether a later message is already waiting */
    void checkpoint(CourierMessage.Checkpoint checkpoint, boolean outdated) throws IOException {
        lastCheckpoint = checkpoint;
        if (!outdated && (checkpoint.last() || exporter.hasRoomForCheckpoint())) {
            keepCheckpoint();
        }
    }

    /** Call this if the supervisor vanished. The agent may not have finished, so nothing is delivered. */
    Event.Delivery keepLastCheckpoint() throws IOException {
        Event.Delivery event = Event.Delivery.withoutAgentResult();
        return keepCheckpoint().map(event::withKept).orElse(event);
    }

    /** The work is kept before the first push, so that it survives if the courier is killed after that. */
    Event.Delivery keepAndDeliver(AgentResult result, Publisher publisher, PushCancellation cancellation)
            throws IOException {
        KeptWorkPacker packer = packer(result.work());
        Optional<KeptWork> undelivered = exporter.keep(packer, result);
        if (result.exitCode() == 0) {
            log.emit(Event.Lifecycle.running(Event.Lifecycle.Step.CHECK));
        }
        DeliveryAttempt attempt = new DeliveryAttempt(
                plan, checkout, new ChangeApprover(plan, repository, importer, checker), publisher, masker);
        Event.Delivery event = cancellation.runUnlessCancelled(() -> attempt.deliver(result));
        if (event.succeeded()) {
            undelivered = Optional.ofNullable(event.change())
                    .flatMap(change -> exporter.keepRemainder(
                            packer, result.submission().remainder(), result.summary(), pushed(result, change)));
        }
        return undelivered
                .map(event::withKept)
                .orElse(event)
                .withUncommittedFiles(result.submission().uncommittedFiles());
    }

    private static KeptWorkPacker.Pushed pushed(AgentResult result, ChangeSummary change) {
        return new KeptWorkPacker.Pushed(
                ObjectId.fromString(
                        result.submission().toDeliver().map(WorkLine::tip).orElseThrow()),
                ObjectId.fromString(change.commit()));
    }

    private Optional<KeptWork> keepCheckpoint() throws IOException {
        return exporter.keep(packer(lastCheckpoint.work()), lastCheckpoint);
    }

    /** Reads the run's secrets again, since one may have been rotated since the last message. */
    private KeptWorkPacker packer(FoundWork work) throws IOException {
        importer.retain(work);
        if (secrets.read(paths.scannedSecrets())) {
            checker = new PolicyChecker(repository, plan.policy(), secrets.formats());
        }
        return new KeptWorkPacker(repository, checkout, importer, checker, masker);
    }
}
