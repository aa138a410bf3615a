package dev.postern.courier;

import dev.postern.common.secrets.SecretMasker;
import dev.postern.courier.bundle.BundleImporter;
import dev.postern.courier.bundle.DiffUpload;
import dev.postern.courier.bundle.KeptWorkExporter;
import dev.postern.courier.bundle.KeptWorkPacker;
import dev.postern.courier.commits.CommitFinisher;
import dev.postern.courier.policy.PolicyChecker;
import dev.postern.courier.policy.RunSecrets;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.remote.CredentialSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** Imports the agent's work as it arrives, and has the latest state of it kept until it is delivered. */
final class WorkKeeper {
    private final CourierPlan plan;
    private final Checkout checkout;
    private final Repository repository;
    private final PodPaths paths;
    private final SecretMasker masker;
    private final RunSecrets secrets;
    private final BundleImporter importer;
    private final KeptWorkExporter exporter;
    private PolicyChecker checker;

    /** The work of the last round that had any. */
    private FoundWork submitted = FoundWork.NONE;

    /** What the agent has committed since; null if it has committed nothing. */
    private @Nullable FoundWork checkpoint;

    private Optional<KeptWork> undelivered = Optional.empty();
    private @Nullable ObjectId published;

    WorkKeeper(
            CourierPlan plan,
            Checkout checkout,
            Repository repository,
            PodPaths paths,
            SecretMasker masker,
            KeptWorkExporter exporter)
            throws IOException {
        this.plan = plan;
        this.checkout = checkout;
        this.repository = repository;
        this.paths = paths;
        this.masker = masker;
        this.exporter = exporter;
        this.importer = new BundleImporter(repository, checkout, bundleOfTip(plan, paths), paths.courier());
        this.secrets = new RunSecrets(masker);
        secrets.read(paths.scannedSecrets());
        if (plan.remote().credential() instanceof CredentialSource.Broker broker) {
            // The value is only searched for here. PushCredentialReader is what exchanges it for a push credential.
            secrets.add("git_credential", broker.credential());
        }
        this.checker = newChecker();
    }

    private PolicyChecker newChecker() {
        return new PolicyChecker(repository, plan.policy(), plan.pullRequest().foreign(), secrets.formats());
    }

    private static Function<String, Path> bundleOfTip(CourierPlan plan, PodPaths paths) throws IOException {
        if (!(plan.source() instanceof CourierPlan.FromKeptWork source)) {
            return paths::bundle;
        }
        if (source.archivedRun() != null) {
            return _ -> paths.downloadedWork();
        }
        Path kept = paths.kept().resolve(KeptFile.BUNDLE.key());
        // The kubelet mounts a Secret's keys as links, and the importer follows no link.
        Path real = Files.exists(kept) ? kept.toRealPath() : kept;
        return _ -> real;
    }

    /** The approver uses the work that was last passed to {@link #keep}. */
    ChangeApprover approver(CommitFinisher finisher) {
        return new ChangeApprover(plan, repository, importer, checker, finisher);
    }

    /** Removes the run's secrets, and any credential in a known format. */
    String redact(String text) {
        return masker.apply(checker.redact(text));
    }

    /**
     * A checkpoint has no uncommitted edits, so it must not displace those of an earlier round.
     *
     * @param outdated whether a later message is already waiting
     */
    void checkpoint(CourierMessage.Checkpoint message, boolean outdated) throws IOException {
        FoundWork work = message.work();
        WorkLine edits = submitted.edits();
        if (submitted.tips().containsAll(work.tips()) && !submitted.lines().isEmpty()) {
            return;
        }
        checkpoint = edits == null
                ? work
                : work.withOther(
                        new WorkLine("the uncommitted edits of an earlier round", edits.tip(), edits.problem()));
        if (!outdated && (message.last() || exporter.hasRoomForCheckpoint(importer))) {
            keepCheckpoint(message.last());
        }
    }

    /** Call this if no result will come. The agent may not have finished, so its commits are kept and not delivered. */
    void keepLastCheckpoint() throws IOException {
        keepCheckpoint(true);
    }

    /** The work is kept before it is checked, so that it survives if the courier is killed after that. */
    void keep(AgentResult result) throws IOException {
        checkpoint = null;
        if (!result.work().lines().isEmpty()) {
            submitted = result.work();
            undelivered = Optional.of(exporter.keepResult(packer(submitted), submitted, result.summary()));
        }
    }

    /** Makes the line that has passed the checks the one that a redelivery publishes. */
    void hold(AgentResult result) throws IOException {
        FoundWork held = result.submission().toHold();
        if (!held.equals(result.work())) {
            undelivered = Optional.of(exporter.keepResult(packer(held), held, result.summary()));
        }
    }

    /** Keeps only the part of the work that was not delivered. */
    void keepRemainder(AgentResult result, KeptWorkPacker.Pushed pushed) throws IOException {
        published = pushed.checked();
        undelivered = exporter.keepRemainder(
                packer(result.work()), result.submission().remainder(), result.summary(), pushed);
    }

    void sendDiff(DiffUpload upload, Event.Delivery result) {
        if (published != null || result.holdsKeptWork()) {
            upload.send(checkout, this::redact, published, result);
        }
    }

    Event.Delivery withKept(Event.Delivery event) {
        return undelivered.map(event::withKept).orElse(event);
    }

    private void keepCheckpoint(boolean last) throws IOException {
        if (checkpoint != null && !checkpoint.lines().isEmpty()) {
            undelivered = Optional.of(exporter.keepCheckpoint(packer(checkpoint), checkpoint, last));
        }
    }

    /** Reads the run's secrets again, since one may have been rotated since the last message. */
    private KeptWorkPacker packer(FoundWork work) throws IOException {
        importer.retain(work);
        if (secrets.read(paths.scannedSecrets())) {
            checker = newChecker();
        }
        return new KeptWorkPacker(repository, checkout, importer, checker, masker);
    }
}
