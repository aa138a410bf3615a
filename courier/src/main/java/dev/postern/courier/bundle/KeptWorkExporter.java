package dev.postern.courier.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.secrets.SecretScanner;
import dev.postern.common.text.Text;
import dev.postern.git.WorkLimits;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.FoundWork;
import dev.postern.sinks.EventLog;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends undelivered work through the log to the operator, which stores the last copy that it finds there. */
public final class KeptWorkExporter {
    private static final Duration TIME_LIMIT = Duration.ofMinutes(1);
    private static final int MAX_SUMMARY_CHARS = 32_000;

    /** The kubelet rotates a log at 10 MiB, so after this many bytes only the last checkpoint is logged. */
    private static final int CHECKPOINT_LOG_BYTES = 4 << 20;

    private final EventLog log;
    private long loggedBytes;
    private String loggedDigest = "";

    /** A round that fails has no summary, so its work is kept with that of the round before. */
    private String lastSummary = "";

    private @Nullable Packed lastPacked;

    /** The last copy that is in the log. */
    private @Nullable KeptWork logged;

    private record Packed(FoundWork work, KeptWorkPacker packer, KeptBundle bundle) {
        boolean isReusableFor(FoundWork otherWork, KeptWorkPacker otherPacker) {
            return work.equals(otherWork)
                    && packer.equals(otherPacker)
                    && bundle.description().reason() == null;
        }
    }

    public KeptWorkExporter(EventLog log) {
        this.log = log;
    }

    public boolean hasRoomForCheckpoint() {
        return loggedBytes < CHECKPOINT_LOG_BYTES;
    }

    public KeptWork keepCheckpoint(KeptWorkPacker packer, FoundWork work) {
        return orLastCopy(export(packer, work, KeptWork.MAX_BUNDLE_BYTES, null, null));
    }

    public KeptWork keepResult(KeptWorkPacker packer, AgentResult result) {
        return orLastCopy(export(packer, result.work(), WorkLimits.BUNDLE_BYTES, result.summary(), null));
    }

    /** If none of the work can be kept, the last copy remains valid. */
    private KeptWork orLastCopy(KeptWork kept) {
        return kept.commit() == null && logged != null ? logged.withReason(String.valueOf(kept.reason())) : kept;
    }

    /**
     * Keeps the work that remains after a delivery. The bundle repeats the delivered commits if they fit, since their
     * branch may be deleted.
     */
    public Optional<KeptWork> keepRemainder(
            KeptWorkPacker packer, FoundWork remainder, String summary, KeptWorkPacker.Pushed pushed) {
        boolean allFitted = lastPacked != null && !lastPacked.bundle().isTrimmed();
        return remainder.lines().isEmpty()
                ? Optional.empty()
                : Optional.of(export(
                        packer,
                        remainder,
                        WorkLimits.BUNDLE_BYTES,
                        summary,
                        allFitted && pushed.isReproducible() ? null : pushed));
    }

    /** @param summary null for a checkpoint */
    private KeptWork export(
            KeptWorkPacker packer,
            FoundWork work,
            long maxBytes,
            @Nullable String summary,
            KeptWorkPacker.@Nullable Pushed base) {
        KeptBundle bundle;
        try {
            bundle = lastPacked != null && lastPacked.isReusableFor(work, packer)
                    ? lastPacked.bundle()
                    : TimeLimit.call(TIME_LIMIT, "keeping the work", () -> packer.pack(work, maxBytes, base));
        } catch (RunFailure e) {
            lastPacked = null;
            return KeptWork.lost(packer.masker().apply(e.explanation()));
        }
        lastPacked = new Packed(work, packer, bundle);
        KeptWork description = bundle.description();
        if (description.commit() == null) {
            return description;
        }
        lastSummary = summary == null || summary.isBlank() ? lastSummary : summary;
        String redacted = packer.checker().redact(lastSummary);
        if (summary == null) {
            description = description.withReason("only the commits of the last checkpoint were kept");
        } else if (!redacted.equals(lastSummary)) {
            description = description.withReason(
                    "a credential in the agent's summary was replaced with " + SecretScanner.REDACTED);
        }
        writeToLog(bundle.bytes(), redacted, description);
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
        KeptFile.SUMMARY
                .toChunks(Text.truncate(summary, MAX_SUMMARY_CHARS).getBytes(UTF_8))
                .forEach(log::emit);
        log.emit(new Event.Kept(description));
        logged = description;
    }
}
