package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.KeptWork;
import dev.postern.protocol.Marker;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What has come for the courier: the marker, and the bundles that it announces. */
record Shipment(Marker marker, Optional<Parcel> commits, Optional<Parcel> leftovers) {
    Optional<Parcel> toDeliver() {
        return leftovers.filter(_ -> marker.deliverLeftovers()).or(() -> commits);
    }

    /** What is worth keeping, the fullest first. */
    List<Parcel> undelivered(boolean delivered) {
        return Stream.concat(
                        leftovers.filter(_ -> !delivered || !marker.deliverLeftovers()).stream(),
                        commits.filter(_ -> !delivered).stream())
                .toList();
    }

    static Shipment inOutbox(Marker marker, PodPaths paths) {
        return of(marker, paths.bundle(), paths.leftovers());
    }

    private static Shipment of(Marker marker, Path commits, Path leftovers) {
        return new Shipment(
                marker,
                Optional.ofNullable(marker.commits()).map(bundle -> new Parcel(commits, bundle)),
                Optional.ofNullable(marker.leftovers()).map(bundle -> new Parcel(leftovers, bundle)));
    }

    /** Kept work is trusted no more than an outbox. */
    static Shipment kept(CourierPlan.Kept kept, PodPaths paths) throws RunFailure, IOException {
        Path file = paths.kept().resolve(KeptWork.BUNDLE);
        if (!Files.exists(file)) {
            throw new RunFailure("the Secret " + kept.secret() + " with the kept work is gone");
        }
        String summary = new String(Files.readAllBytes(paths.kept().resolve(KeptWork.SUMMARY)), UTF_8);
        // The kubelet mounts a Secret's keys as links.
        Path real = file.toRealPath();
        Marker marker = new Marker(
                0,
                summary,
                kept.withoutEdits() == null ? null : Marker.Bundle.of(kept.withoutEdits()),
                Marker.Bundle.of(kept.commit()),
                true,
                0);
        return of(marker, real, real);
    }
}
