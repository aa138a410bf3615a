package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.git.Limits;
import dev.postern.protocol.Bounded;
import dev.postern.protocol.Chunks;
import dev.postern.protocol.CourierMessage;
import dev.postern.protocol.Event;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.FoundWork;
import dev.postern.protocol.KeptWork;
import dev.postern.protocol.Marker;
import dev.postern.protocol.RunFailure;
import dev.postern.protocol.SecretSearch;
import dev.postern.protocol.Text;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends undelivered work through the log to the operator, which stores the last copy that it finds there. */
final class Keeper {
    private static final Duration TIME = Duration.ofMinutes(1);
    private static final int MAX_SUMMARY_CHARS = 32_000;

    /** The kubelet rotates a log at 10 MiB. Past this, only the last checkpoint is logged. */
    private static final int ROUTINE_BYTES = 4 << 20;

    private final EventLog log;
    private long loggedBytes;
    private String loggedDigest = "";
    private @Nullable Packed last;

    /** The last copy that is in the log. */
    private @Nullable KeptWork logged;

    private record Packed(FoundWork work, KeptBundle.Packer packer, KeptBundle bundle) {}

    Keeper(EventLog log) {
        this.log = log;
    }

    boolean hasRoom() {
        return loggedBytes < ROUTINE_BYTES;
    }

    /** Empty if there is no work. */
    Optional<KeptWork> keep(KeptBundle.Packer packer, CourierMessage message) {
        if (message.work().lines().isEmpty()) {
            return Optional.empty();
        }
        KeptWork kept = switch (message) {
            case CourierMessage.Checkpoint(FoundWork work, boolean _) ->
                export(packer, work, KeptWork.MAX_BUNDLE_BYTES, null, null);
            case Marker marker -> export(packer, marker.work(), Limits.BUNDLE_BYTES, marker.summary(), null);
        };
        // If none of this can be kept, the last checkpoint's copy stands.
        return Optional.of(
                kept.commit() == null && logged != null ? logged.withReason(String.valueOf(kept.reason())) : kept);
    }

    /** For what is left after a delivery. Its bundle repeats the delivered commits if they fit, since their branch may be deleted. */
    Optional<KeptWork> keepRest(KeptBundle.Packer packer, FoundWork rest, String summary, KeptBundle.Pushed pushed) {
        boolean allFitted = last != null && !last.bundle().isTrimmed();
        return rest.lines().isEmpty()
                ? Optional.empty()
                : Optional.of(export(packer, rest, Limits.BUNDLE_BYTES, summary, allFitted ? null : pushed));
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
                    : Bounded.call(TIME, "keeping the work", () -> packer.pack(work, maxBytes, base));
        } catch (RunFailure e) {
            last = null;
            return KeptWork.lost(packer.mask().apply(e.reason()));
        }
        last = new Packed(work, packer, bundle);
        if (bundle.description().commit() == null) {
            return bundle.description();
        }
        String digest = Text.sha256(bundle.bytes());
        if (!digest.equals(loggedDigest)) {
            Chunks.split(KeptWork.BUNDLE, bundle.bytes()).forEach(log::emit);
            loggedDigest = digest;
            loggedBytes += bundle.bytes().length;
        }
        String blanked = summary == null ? "" : packer.gate().blank(summary);
        Chunks.split(KeptWork.SUMMARY, Text.cut(blanked, MAX_SUMMARY_CHARS).getBytes(UTF_8))
                .forEach(log::emit);
        logged = bundle.description();
        if (summary == null) {
            logged = logged.withReason("only the commits of the last checkpoint were kept");
        } else if (!blanked.equals(summary)) {
            logged = logged.withReason("a credential in the agent's summary was blanked as " + SecretSearch.REDACTED);
        }
        log.emit(new Event.Kept(logged));
        return logged;
    }
}
