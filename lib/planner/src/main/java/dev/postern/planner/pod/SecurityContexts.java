package dev.postern.planner.pod;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Capabilities;
import io.fabric8.kubernetes.api.model.CapabilitiesBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.SeccompProfile;
import io.fabric8.kubernetes.api.model.SecurityContext;

/** The security contexts of a run pod, which meet the {@code restricted} Pod Security level. */
public final class SecurityContexts {
    private static final long DEFAULT_ID = 1000;

    /** Init and the courier share the agent's ids, so that each can use the files that the others write. */
    public record User(long uid, long gid) {
        /** Java and ssh take the home from here and not from HOME, and the image's entry would be read-only. */
        String passwd() {
            return "root:x:0:0:root:/root:/bin/sh\nagent:x:" + uid + ":" + gid + ":agent:" + Volumes.HOME
                    + ":/bin/sh\n";
        }
    }

    private SecurityContexts() {}

    public static SecurityContext of(Container container) {
        return requireNonNullElse(container.getSecurityContext(), new SecurityContext());
    }

    public static User user(PodSpec pod, Container agent) {
        PodSecurityContext defaults = forPod(pod);
        return new User(
                requireNonNullElse(of(agent).getRunAsUser(), defaults.getRunAsUser()),
                requireNonNullElse(of(agent).getRunAsGroup(), defaults.getRunAsGroup()));
    }

    static PodSecurityContext forPod(PodSpec pod) {
        PodSecurityContext own = requireNonNullElse(pod.getSecurityContext(), new PodSecurityContext());
        return own.edit()
                .withRunAsNonRoot(requireNonNullElse(own.getRunAsNonRoot(), true))
                .withRunAsUser(requireNonNullElse(own.getRunAsUser(), DEFAULT_ID))
                .withRunAsGroup(requireNonNullElse(own.getRunAsGroup(), DEFAULT_ID))
                .withSeccompProfile(
                        requireNonNullElse(own.getSeccompProfile(), new SeccompProfile(null, "RuntimeDefault")))
                .build();
    }

    /** For init, the courier and the agent. Only a Station's explicit word makes the root writable. */
    static SecurityContext strict(SecurityContext own, User user) {
        return own.edit()
                .withRunAsNonRoot(true)
                .withRunAsUser(user.uid())
                .withRunAsGroup(user.gid())
                .withAllowPrivilegeEscalation(false)
                .withCapabilities(noCapabilities())
                .withReadOnlyRootFilesystem(requireNonNullElse(own.getReadOnlyRootFilesystem(), true))
                .build();
    }

    /** For the Station's other containers: only what it leaves open is filled in. */
    static Container withDefaults(Container container) {
        SecurityContext own = of(container);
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
