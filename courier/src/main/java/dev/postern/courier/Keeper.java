package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.courier.gate.Gate;
import dev.postern.courier.gate.Work;
import dev.postern.git.Bundles;
import dev.postern.protocol.Bounded;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.Chunks;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.KeptWork;
import dev.postern.protocol.Marker;
import dev.postern.protocol.Mask;
import dev.postern.protocol.RunFailure;
import dev.postern.protocol.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.lib.Repository;

/** Sends undelivered work through the log to the operator, which stores it. */
record Keeper(Repository repository, Checkout checkout, Gate gate, EventLog log, Mask mask) {
    private static final Duration TIME = Duration.ofMinutes(1);
    private static final int MAX_SUMMARY_CHARS = 32_000;

    /** Empty if nothing is undelivered. The commits are kept alone if what lies uncommitted on top of them cannot be. */
    Optional<KeptWork> keep(Shipment shipment, boolean commitsDelivered) {
        String problem = null;
        for (Parcel parcel : shipment.undelivered(commitsDelivered)) {
            try {
                Chunks.split(KeptWork.BUNDLE, Bounded.call(TIME, "keeping the work", () -> pack(parcel)))
                        .forEach(log::emit);
                Chunks.split(KeptWork.SUMMARY, summary(shipment.marker())).forEach(log::emit);
                String reason = problem == null ? null : Text.reason("the uncommitted edits were not kept: " + problem);
                String withoutEdits = shipment.commits()
                        .filter(commits -> !commitsDelivered && !commits.equals(parcel))
                        .map(commits -> commits.announced().tip())
                        .orElse(null);
                return Optional.of(
                        new KeptWork(checkout.start(), parcel.announced().tip(), withoutEdits, reason));
            } catch (RunFailure e) {
                problem = mask.apply(e.reason());
            }
        }
        return Optional.ofNullable(problem).map(KeptWork::lost);
    }

    /** Bundled afresh, because the agent's own bundle may hold objects that no commit reaches and no check has seen. */
    private byte[] pack(Parcel parcel) throws RunFailure, IOException {
        Work work = parcel.open(repository, checkout, KeptWork.MAX_BUNDLE_BYTES);
        gate.checkSecrets(work, Map.of());
        ByteArrayOutputStream bundle = new ByteArrayOutputStream();
        Bundles.write(repository, work.start(), work.tip(), bundle, KeptWork.MAX_BUNDLE_BYTES);
        return bundle.toByteArray();
    }

    /** A summary that holds a secret is dropped, and the commits are kept without it. */
    private byte[] summary(Marker marker) {
        return Text.cut(gate.holdsSecret(marker.summary()) ? "" : marker.summary(), MAX_SUMMARY_CHARS)
                .getBytes(UTF_8);
    }
}
