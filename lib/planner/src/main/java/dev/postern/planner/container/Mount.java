package dev.postern.planner.container;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.Api;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.StationVolumes;
import dev.postern.protocol.plan.PodPaths;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.KeyToPathBuilder;
import io.fabric8.kubernetes.api.model.SecretVolumeSource;
import io.fabric8.kubernetes.api.model.SecretVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A container's mount, and the volume that the pod needs for it.
 *
 * @param volume null if the Station or another mount supplies the volume
 */
public record Mount(VolumeMount mount, @Nullable Volume volume) {

    /** A writable empty folder. Containers that name the same volume share it. */
    static Mount emptyDir(String volume, Path path) {
        return emptyDir(StationVolumes.mount(volume, path));
    }

    public static Mount emptyDir(VolumeMount mount) {
        return new Mount(
                mount,
                new VolumeBuilder()
                        .withName(mount.getName())
                        .withNewEmptyDir()
                        .endEmptyDir()
                        .build());
    }

    /** A writable empty folder in memory. */
    static Mount inMemory(String volume, Path path) {
        return new Mount(
                StationVolumes.mount(volume, path),
                new VolumeBuilder()
                        .withName(volume)
                        .withNewEmptyDir()
                        .withMedium("Memory")
                        .endEmptyDir()
                        .build());
    }

    /** The ConfigMap is optional, so that a missing one ends in a clear message and not in a pod that waits forever. */
    static Mount configMap(String volume, String configMap, Path path) {
        return new Mount(
                        StationVolumes.mount(volume, path),
                        new VolumeBuilder()
                                .withName(volume)
                                .withNewConfigMap()
                                .withName(configMap)
                                .withOptional(true)
                                .endConfigMap()
                                .build())
                .readOnly();
    }

    /** Only the container's own entries of the plan Secret. */
    public static Mount planFiles(RunContainer container, List<PlanFile> files, String planSecret) {
        List<KeyToPath> items = files.stream()
                .filter(file -> file.fileName() != null)
                .sorted(Comparator.comparing(PlanFile::key))
                .map(file -> item(file.key(), requireNonNull(file.fileName())))
                .toList();
        return secret(
                planVolume(container),
                new SecretVolumeSourceBuilder()
                        .withSecretName(planSecret)
                        .withItems(items)
                        .build(),
                PodPaths.POD.plans());
    }

    /** One of the container's plan files, in place of a file of its image. */
    static Mount planFileAt(RunContainer container, String fileName, Path path) {
        VolumeMount mount = StationVolumes.mount(planVolume(container), path);
        mount.setSubPath(fileName);
        return new Mount(mount, null).readOnly();
    }

    /** The container's keys of {@code agent-secrets} as files, or no mount if it gets none. */
    static List<Mount> secretKeys(RunContainer container, ResolvedRecipe recipe) {
        List<String> keys = container.secretKeys(recipe);
        return keys.isEmpty()
                ? List.of()
                : List.of(secret("postern-secrets-" + container.name(), Api.SECRET, keys, PodPaths.POD.secrets()));
    }

    /**
     * The Secret is optional, so that a missing key ends in a clear message and not in a pod that waits forever.
     *
     * @param keys empty for all of them
     */
    static Mount secret(String volume, String secret, Collection<String> keys, Path path) {
        List<KeyToPath> items = keys.stream().map(key -> item(key, key)).toList();
        return secret(
                volume,
                new SecretVolumeSourceBuilder()
                        .withSecretName(secret)
                        .withItems(items)
                        .withOptional(true)
                        .build(),
                path);
    }

    /** Only a folder of the volume, at the path that it has in this mount. */
    Mount only(Path folder) {
        return new Mount(
                mount.edit()
                        .withMountPath(folder.toString())
                        .withSubPath(path().relativize(folder).toString())
                        .build(),
                volume);
    }

    Path path() {
        return StationVolumes.pathOf(mount);
    }

    Mount readOnly() {
        return new Mount(mount.edit().withReadOnly(true).build(), volume);
    }

    private static Mount secret(String name, SecretVolumeSource source, Path path) {
        Volume volume = new Volume();
        volume.setName(name);
        volume.setSecret(source);
        return new Mount(StationVolumes.mount(name, path), volume).readOnly();
    }

    private static KeyToPath item(String key, String fileName) {
        return new KeyToPathBuilder().withKey(key).withPath(fileName).build();
    }

    private static String planVolume(RunContainer container) {
        return "postern-plan-" + container.name();
    }
}
