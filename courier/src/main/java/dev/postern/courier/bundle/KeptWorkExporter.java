package dev.postern.courier.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.secrets.SecretScanner;
import dev.postern.common.text.Text;
import dev.postern.courier.policy.PolicyChecker;
import dev.postern.git.WorkLimits;
import dev.postern.protocol.archive.StoredWork;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.message.FoundWork;
import dev.postern.sinks.EventLog;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sends undelivered work to the archive, and through the log to the operator, which stores the last copy that it finds there. */
public final class KeptWorkExporter {
    private static final Duration TIME_LIMIT = Duration.ofMinutes(1);
    private static final int MAX_SUMMARY_CHARS = 32_000;

    /** The kubelet rotates a log at 10 MiB, so after this many bytes only the last checkpoint is logged. */
    private static final int CHECKPOINT_LOG_BYTES = 4 << 20;

    /** Each checkpoint repeats all of the run's commits, and stays in the courier's repository. */
    private static final long CHECKPOINT_IMPORT_BYTES = 1L << 30;

    private final EventLog log;
    private final @Nullable ArchivedCopies archive;
    private long loggedBytes;
    private String loggedDigest = "";

    /** A round that fails has no summary, so its work is kept with that of the round before. */
    private String lastSummary = "";

    private @Nullable Packed lastPacked;

    /** The last copy that is in the log. */
    private @Nullable KeptWork logged;

    private record Packed(FoundWork work, KeptWorkPacker packer, KeptBundle bundle) {
        boolean isReusableFor(FoundWork otherWork, KeptWorkPacker otherPacker) {
            return work.equals(otherWork) && packer.equals(otherPacker) && bundle.isUnchanged();
        }
    }

    public KeptWorkExporter(EventLog log, @Nullable ArchivedCopies archive) {
        this.log = log;
        this.archive = archive;
    }

    public boolean hasRoomForCheckpoint(BundleImporter importer) {
        return archive == null ? hasRoomInLog() : importer.importedBytes() < CHECKPOINT_IMPORT_BYTES;
    }

    private boolean hasRoomInLog() {
        return loggedBytes < CHECKPOINT_LOG_BYTES;
    }

    /** @param last whether no later checkpoint can follow */
    public KeptWork keepCheckpoint(KeptWorkPacker packer, FoundWork work, boolean last) {
        return orLastCopy(export(
                packer,
                work,
                archive == null ? KeptWork.MAX_BUNDLE_BYTES : WorkLimits.BUNDLE_BYTES,
                null,
                null,
                last || hasRoomInLog()));
    }

    public KeptWork keepResult(KeptWorkPacker packer, FoundWork work, String summary) {
        return orLastCopy(export(packer, work, WorkLimits.BUNDLE_BYTES, summary, null, true));
    }

    /** Call this when the run has ended with this work undelivered. It returns the description to report. */
    public KeptWork handOver(KeptWork kept, BooleanSupplier isStopped) {
        return archive == null ? kept : archive.handOver(kept, isStopped);
    }

    /** If none of the work can be kept, the last copy remains valid. */
    private KeptWork orLastCopy(KeptWork kept) {
        return kept.commit() == null && logged != null
                ? logged.withReason(String.valueOf(kept.reason())).withTrimmed(logged.trimmed() || kept.trimmed())
                : kept;
    }

    /**
     * Keeps the work that remains after a delivery. The bundle repeats the delivered commits if they fit, since their
     * branch may be deleted.
     */
    public Optional<KeptWork> keepRemainder(
            KeptWorkPacker packer, FoundWork remainder, String summary, KeptWorkPacker.Pushed pushed) {
        boolean allFitted =
                lastPacked != null && !lastPacked.bundle().description().trimmed();
        return remainder.lines().isEmpty()
                ? Optional.empty()
                : Optional.of(export(
                        packer,
                        remainder,
                        WorkLimits.BUNDLE_BYTES,
                        summary,
                        allFitted && pushed.isReproducible() ? null : pushed,
                        true));
    }

    /** @param summary null for a checkpoint */
    private KeptWork export(
            KeptWorkPacker packer,
            FoundWork work,
            long maxBytes,
            @Nullable String summary,
            KeptWorkPacker.@Nullable Pushed base,
            boolean toLog) {
        KeptBundle bundle;
        try {
            bundle = lastPacked != null && lastPacked.isReusableFor(work, packer)
                    ? lastPacked.bundle()
                    : TimeLimit.call(
                            TIME_LIMIT,
                            "keeping the work",
                            () -> packer.pack(work, maxBytes, base, archive == null ? null : archive.wholeFile()));
        } catch (RunFailure e) {
            lastPacked = null;
            String reason = packer.masker().apply(e.explanation());
            if (archive != null) {
                archive.addReason(reason);
            }
            return KeptWork.lost(reason);
        }
        lastPacked = new Packed(work, packer, bundle);
        return store(bundle, packer.checker(), summary, toLog);
    }

    /** Gives the bundle and the redacted summary to the log and the archive. */
    private KeptWork store(KeptBundle bundle, PolicyChecker checker, @Nullable String summary, boolean toLog) {
        lastSummary = summary == null || summary.isBlank() ? lastSummary : summary;
        String redacted = checker.redact(lastSummary);
        String stored = Text.truncate(redacted, MAX_SUMMARY_CHARS);
        UnaryOperator<KeptWork> withNotes = kept -> {
            if (summary == null) {
                return kept.withReason("only the commits of the last checkpoint were kept");
            }
            return redacted.equals(lastSummary)
                    ? kept
                    : kept.withReason(
                            "a credential in the agent's summary was replaced with " + SecretScanner.REDACTED);
        };
        boolean hasSmallCopy = bundle.description().commit() != null;
        KeptWork description = hasSmallCopy ? withNotes.apply(bundle.description()) : bundle.description();
        if (hasSmallCopy && toLog) {
            writeToLog(bundle.bytes(), stored, description);
        }
        if (archive != null && bundle.whole() != null) {
            archive.offerWhole(new StoredWork(withNotes.apply(bundle.whole().description()), stored));
        } else if (archive != null && hasSmallCopy) {
            archive.offerSmall(bundle.bytes(), new StoredWork(description, stored), toLog);
        }
        return description;
    }

    /** The description comes last, and so tells the operator that the copy before it is complete. */
    private void writeToLog(byte[] bundle, String summary, KeptWork description) {
        String digest = Text.sha256(bundle);
        if (!digest.equals(loggedDigest)) {
            KeptFile.BUNDLE.toChunks(bundle).forEach(log::emit);
            loggedDigest = digest;
            loggedBytes += bundle.length;
        }
        KeptFile.SUMMARY.toChunks(summary.getBytes(UTF_8)).forEach(log::emit);
        log.emit(new Event.Kept(description));
        logged = description;
    }
}
