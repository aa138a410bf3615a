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
import dev.postern.protocol.message.CourierMessage;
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

    /** Empty if there is no work. */
    public Optional<KeptWork> keep(KeptWorkPacker packer, CourierMessage message) {
        if (message.work().lines().isEmpty()) {
            return Optional.empty();
        }
        KeptWork kept = switch (message) {
            case CourierMessage.Checkpoint(FoundWork work, boolean _) ->
                export(packer, work, KeptWork.MAX_BUNDLE_BYTES, null, null);
            case AgentResult result -> export(packer, result.work(), WorkLimits.BUNDLE_BYTES, result.summary(), null);
        };
        // If none of this work can be kept, the last checkpoint's copy remains valid.
        return Optional.of(
                kept.commit() == null && logged != null ? logged.withReason(String.valueOf(kept.reason())) : kept);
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
                : Optional.of(export(packer, remainder, WorkLimits.BUNDLE_BYTES, summary, allFitted ? null : pushed));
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
        String redacted = summary == null ? "" : packer.checker().redact(summary);
        if (summary == null) {
            description = description.withReason("only the commits of the last checkpoint were kept");
        } else if (!redacted.equals(summary)) {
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
