package dev.postern.planner.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.postern.planner.problem.ListEntry;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Station's pod template, with the defaults applied.
 *
 * @param agent the container named {@code agent}, as the Station wrote it
 * @param deadline how long the agent may run
 * @param platformChoosesUser whether a user or group that the Station does not name is left unset
 */
public record ResolvedStation(
        ObjectMeta podMetadata, PodSpec pod, Container agent, Duration deadline, boolean platformChoosesUser) {
    public static final String AGENT_CONTAINER = "agent";
    public static final String POD_FIELD = "template.spec";

    /** The user and group of a pod whose Station names none. */
    private static final long DEFAULT_ID = 1000;

    /** Every container of Postern's runs as this user, so that each can use the files that the others write. */
    public @Nullable Long uid() {
        return Optional.ofNullable(securityOf(agent).getRunAsUser()).orElse(podUid());
    }

    public @Nullable Long gid() {
        return Optional.ofNullable(securityOf(agent).getRunAsGroup()).orElse(podGid());
    }

    public @Nullable Long podUid() {
        return orDefaultId(podSecurity().getRunAsUser());
    }

    public @Nullable Long podGid() {
        return orDefaultId(podSecurity().getRunAsGroup());
    }

    private @Nullable Long orDefaultId(@Nullable Long id) {
        return id != null || platformChoosesUser ? id : Long.valueOf(DEFAULT_ID);
    }

    public List<ListEntry<Container>> containers() {
        return Stream.concat(
                        ListEntry.of(POD_FIELD + ".initContainers", pod.getInitContainers()).stream(),
                        ListEntry.of(POD_FIELD + ".containers", pod.getContainers()).stream())
                .toList();
    }

    public List<ListEntry<Volume>> volumes() {
        return ListEntry.of(POD_FIELD + ".volumes", pod.getVolumes());
    }

    public List<SecretUse> secretUses() {
        return Stream.concat(
                        containers().stream()
                                .flatMap(container -> SecretUse.inContainer(container.field(), container.value())),
                        volumes().stream().flatMap(volume -> SecretUse.inVolume(volume.field(), volume.value())))
                .toList();
    }

    public List<SecretUse> secretsMountedInAgent() {
        Set<String> mounted =
                agent.getVolumeMounts().stream().map(VolumeMount::getName).collect(toSet());
        return volumes().stream()
                .filter(volume -> mounted.contains(volume.value().getName()))
                .flatMap(volume -> SecretUse.inVolume(volume.field(), volume.value()))
                .toList();
    }

    public PodSecurityContext podSecurity() {
        return requireNonNullElse(pod.getSecurityContext(), new PodSecurityContext());
    }

    public static SecurityContext securityOf(Container container) {
        return requireNonNullElse(container.getSecurityContext(), new SecurityContext());
    }
}
