package dev.postern.planner.pod;

import static java.util.Objects.requireNonNullElse;

import dev.postern.planner.run.ResolvedStation;
import io.fabric8.kubernetes.api.model.Capabilities;
import io.fabric8.kubernetes.api.model.CapabilitiesBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.SeccompProfile;
import io.fabric8.kubernetes.api.model.SecurityContext;

/** The security contexts of a run pod, which meet the {@code restricted} Pod Security level. */
final class SecurityContexts {
    private SecurityContexts() {}

    static PodSecurityContext forPod(ResolvedStation station) {
        PodSecurityContext own = station.podSecurity();
        return own.edit()
                .withRunAsNonRoot(requireNonNullElse(own.getRunAsNonRoot(), true))
                .withRunAsUser(station.podUid())
                .withRunAsGroup(station.podGid())
                .withSeccompProfile(
                        requireNonNullElse(own.getSeccompProfile(), new SeccompProfile(null, "RuntimeDefault")))
                .build();
    }

    /** For Postern's containers. The root file system is read-only unless the Station explicitly says otherwise. */
    static SecurityContext restricted(Container container, ResolvedStation station) {
        SecurityContext own = ResolvedStation.securityOf(container);
        return own.edit()
                .withRunAsNonRoot(true)
                .withRunAsUser(station.uid())
                .withRunAsGroup(station.gid())
                .withAllowPrivilegeEscalation(false)
                .withCapabilities(noCapabilities())
                .withReadOnlyRootFilesystem(requireNonNullElse(own.getReadOnlyRootFilesystem(), true))
                .build();
    }

    /** For the Station's own containers. It fills in only what they leave unset. */
    static Container withDefaults(Container container) {
        SecurityContext own = ResolvedStation.securityOf(container);
        return container
                .edit()
                .withSecurityContext(own.edit()
                        .withAllowPrivilegeEscalation(requireNonNullElse(own.getAllowPrivilegeEscalation(), false))
                        .withCapabilities(requireNonNullElse(own.getCapabilities(), noCapabilities()))
                        .build())
                .build();
    }

    private static Capabilities noCapabilities() {
        return new CapabilitiesBuilder().withDrop("ALL").build();
    }
}
