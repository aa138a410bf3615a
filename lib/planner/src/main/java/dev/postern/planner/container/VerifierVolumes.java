package dev.postern.planner.container;

import dev.postern.planner.plan.VerifierPlans;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.run.StationVolumes;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The verifier's counterparts of the agent's mounts. It shares a volume only if nothing in the pod can write to it once
 * the agent has started, and it has no credential of the model. In place of any other, it gets an empty folder of its own.
 */
record VerifierVolumes(List<Mount> writable, List<Mount> readOnly) {
    /** Without a mount, all containers of a pod have the same folder here. */
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");

    /** Init copies the clones here. */
    static Mount workspaceAt(Path path) {
        return Mount.emptyDir("postern-verifier-workspace", path);
    }

    static VerifierVolumes of(ResolvedRecipe recipe) {
        ResolvedStation station = recipe.station();
        Set<Path> folders = new LinkedHashSet<>(List.of(StationVolumes.HOME, Path.of("/tmp"), SHARED_MEMORY));
        List<Mount> readOnly = new ArrayList<>();
        for (VolumeMount mount : station.agent().getVolumeMounts()) {
            if (isUnchangeable(mount.getName(), station)
                    && !VerifierPlans.holdsModelCredential(recipe, StationVolumes.pathOf(mount))) {
                readOnly.add(new Mount(mount, null).readOnly());
                folders.remove(StationVolumes.pathOf(mount));
            } else {
                folders.add(StationVolumes.pathOf(mount));
            }
        }
        List<Mount> writable = new ArrayList<>();
        for (Path folder : folders) {
            String volume = "postern-verifier-" + writable.size();
            writable.add(
                    folder.equals(SHARED_MEMORY) ? Mount.inMemory(volume, folder) : Mount.emptyDir(volume, folder));
        }
        return new VerifierVolumes(writable, readOnly);
    }

    private static boolean isUnchangeable(String volume, ResolvedStation station) {
        return station.pod().getVolumes().stream()
                .filter(candidate -> Objects.equals(candidate.getName(), volume))
                .anyMatch(own -> isAlwaysReadOnly(own) || !hasWriter(volume, station.pod()));
    }

    private static boolean isAlwaysReadOnly(Volume volume) {
        return Stream.of(
                                volume.getConfigMap(),
                                volume.getSecret(),
                                volume.getProjected(),
                                volume.getDownwardAPI(),
                                volume.getImage())
                        .anyMatch(Objects::nonNull)
                || (volume.getCsi() != null
                        && Boolean.TRUE.equals(volume.getCsi().getReadOnly()))
                || (volume.getPersistentVolumeClaim() != null
                        && Boolean.TRUE.equals(volume.getPersistentVolumeClaim().getReadOnly()));
    }

    /** An init container that is not a sidecar has ended before the agent starts. */
    private static boolean hasWriter(String volume, PodSpec pod) {
        return Stream.concat(
                        pod.getContainers().stream(),
                        pod.getInitContainers().stream().filter(container -> container.getRestartPolicy() != null))
                .flatMap(container -> container.getVolumeMounts().stream())
                .anyMatch(
                        mount -> Objects.equals(mount.getName(), volume) && !Boolean.TRUE.equals(mount.getReadOnly()));
    }
}
