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

    /** The kubelet rotates a log at 10 MiB. Past this, only the last checkpoint is logged. */
    private static final int CHECKPOINT_LOG_BYTES = 4 << 20;

    private final EventLog log;
    private long loggedBytes;
    private String loggedDigest = "";
    private @Nullable Packed last;

    /** The last copy that is in the log. */
    private @Nullable KeptWork logged;

    private record Packed(FoundWork work, KeptBundle.Packer packer, KeptBundle bundle) {}

    public KeptWorkExporter(EventLog log) {
        this.log = log;
    }

    public boolean hasRoom() {
        return loggedBytes < CHECKPOINT_LOG_BYTES;
    }

    /** Empty if there is no work. */
    public Optional<KeptWork> keep(KeptBundle.Packer packer, CourierMessage message) {
        if (message.work().lines().isEmpty()) {
            return Optional.empty();
        }
        KeptWork kept = switch (message) {
            case CourierMessage.Checkpoint(FoundWork work, boolean _) ->
                export(packer, work, KeptWork.MAX_BUNDLE_BYTES, null, null);
            case AgentResult result -> export(packer, result.work(), WorkLimits.BUNDLE_BYTES, result.summary(), null);
        };
        // If none of this can be kept, the last checkpoint's copy stands.
        return Optional.of(
                kept.commit() == null && logged != null ? logged.withReason(String.valueOf(kept.reason())) : kept);
    }

    /** For what is left after a delivery. Its bundle repeats the delivered commits if they fit, since their branch may be deleted. */
    public Optional<KeptWork> keepRemainder(
            KeptBundle.Packer packer, FoundWork rest, String summary, KeptBundle.Pushed pushed) {
        boolean allFitted = last != null && !last.bundle().isTrimmed();
        return rest.lines().isEmpty()
                ? Optional.empty()
                : Optional.of(export(packer, rest, WorkLimits.BUNDLE_BYTES, summary, allFitted ? null : pushed));
    }

    /** @param summary null for a checkpoint */
    private KeptWork export(
            KeptBundle.Packer packer,
            FoundWork work,
            long maxBytes,
            @Nullable String summary,
            KeptBundle.@Nullable Pushed base) {
        KeptBundle bundle;
        try {
            bundle = last != null
                            && last.work().equals(work)
                            && last.packer().equals(packer)
                            && last.bundle().description().reason() == null
                    ? last.bundle()
                    : TimeLimit.call(TIME_LIMIT, "keeping the work", () -> packer.pack(work, maxBytes, base));
        } catch (RunFailure e) {
            last = null;
            return KeptWork.lost(packer.masker().apply(e.explanation()));
        }
        last = new Packed(work, packer, bundle);
        if (bundle.description().commit() == null) {
            return bundle.description();
        }
        String digest = Text.sha256(bundle.bytes());
        if (!digest.equals(loggedDigest)) {
            KeptFile.BUNDLE.toChunks(bundle.bytes()).forEach(log::emit);
            loggedDigest = digest;
            loggedBytes += bundle.bytes().length;
        }
        String blanked = summary == null ? "" : packer.checker().redact(summary);
        KeptFile.SUMMARY
                .toChunks(Text.truncate(blanked, MAX_SUMMARY_CHARS).getBytes(UTF_8))
                .forEach(log::emit);
        logged = bundle.description();
        if (summary == null) {
            logged = logged.withReason("only the commits of the last checkpoint were kept");
        } else if (!blanked.equals(summary)) {
            logged = logged.withReason("a credential in the agent's summary was blanked as " + SecretScanner.REDACTED);
        }
        log.emit(new Event.Kept(logged));
        return logged;
    }
}
