package dev.postern.operator.agent.diagnosis;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;

/** What a diagnosis may ask for beyond the Job and the pod. Each call costs a request. */
public interface Evidence {
    /** The last whole lines of a container's log; empty if it cannot be had. */
    Optional<String> log(Pod pod, String container);

    /** The newest warning Event, which is all that explains a pod that was refused or a volume that will not mount. */
    Optional<String> warning(HasMetadata about);
}
