package dev.postern.planner.run;

import static java.util.Objects.requireNonNullElse;

import dev.postern.protocol.plan.PodPaths;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a Station's template may assume about Postern's volumes. */
public final class StationVolumes {
    public static final Path HOME = Path.of("/home/agent");
    public static final String WORKSPACE = "workspace";

    private static final Pattern RESERVED = Pattern.compile("workspace|outbox|courier|postern-.*");

    private StationVolumes() {}

    /** A volume whose name starts with {@code postern-} is reserved without a change here. */
    public static boolean isReserved(@Nullable String volume) {
        return volume != null && RESERVED.matcher(volume).matches();
    }

    /** The agent's mounts of the volumes that a Station's own containers may mount too. */
    public static List<VolumeMount> shared() {
        return List.of(
                mount(WORKSPACE, PodPaths.POD.workspace()),
                mount("postern-home", HOME),
                mount("postern-tmp", Path.of("/tmp")));
    }

    public static VolumeMount mount(String volume, Path path) {
        VolumeMount mount = new VolumeMount();
        mount.setName(volume);
        mount.setMountPath(path.toString());
        return mount;
    }

    public static Path pathOf(VolumeMount mount) {
        return Path.of("/", requireNonNullElse(mount.getMountPath(), "")).normalize();
    }
}
