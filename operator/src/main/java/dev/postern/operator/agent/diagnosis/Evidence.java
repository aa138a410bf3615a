package dev.postern.operator.agent.diagnosis;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.Optional;

/** What a diagnosis may consult besides the Job and the pod. */
public interface Evidence {
    /** The last whole lines of a container's log, or empty if it cannot be read. It can take as long as the kubelet does. */
    Optional<String> log(PodState pod, String container);

    /** The newest warning Event, which is all that explains a pod that was refused. */
    Optional<String> latestWarning(Job job);

    /** The newest warning Event, which is all that explains a volume that will not mount. It costs a request. */
    Optional<String> latestWarning(Pod pod);
}
