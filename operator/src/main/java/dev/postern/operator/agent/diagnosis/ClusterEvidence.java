package dev.postern.operator.agent.diagnosis;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.Timeout;
import dev.postern.common.RunFailure;
import dev.postern.common.text.StreamTail;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads logs and Events from the API server. An instance serves one decision, and reads each log once. */
public final class ClusterEvidence implements Evidence {
    /** Enough for the largest kept work in Base64, and for a later copy that is incomplete. */
    public static final int COURIER_BYTES = 2304 << 10;

    private static final Logger LOG = LoggerFactory.getLogger(ClusterEvidence.class);

    /** The client's own timeout ends with the response's headers, and a kubelet can hang after them. */
    private static final FailsafeExecutor<String> WITHIN_LOG_TIMEOUT = Failsafe.with(
            Timeout.<String>builder(Duration.ofSeconds(30)).withInterrupt().build());

    private final KubernetesClient client;
    private final int outputBytes;
    private final LatestEvents jobWarnings;
    private final Supplier<Optional<String>> followedCourierLog;
    private final Map<String, Optional<String>> logs = new HashMap<>();

    /** @param followedCourierLog the courier's log, if it was read while the pod terminated */
    public ClusterEvidence(
            KubernetesClient client,
            int outputBytes,
            LatestEvents jobWarnings,
            Supplier<Optional<String>> followedCourierLog) {
        this.client = client;
        this.outputBytes = outputBytes;
        this.jobWarnings = jobWarnings;
        this.followedCourierLog = followedCourierLog;
    }

    @Override
    public Optional<String> log(PodState pod, String container) {
        return logs.computeIfAbsent(
                container,
                _ -> container.equals(RunContainers.COURIER)
                        ? followedCourierLog.get().or(() -> read(pod, container, COURIER_BYTES))
                        : read(pod, container, outputBytes));
    }

    private Optional<String> read(PodState pod, String container, int limit) {
        if (pod.gone()) {
            return Optional.empty();
        }
        try {
            return Optional.of(WITHIN_LOG_TIMEOUT.get(() -> {
                try (InputStream log = client.pods()
                        .resource(pod.pod())
                        .inContainer(container)
                        .withReadyWaitTimeout(0)
                        .getLogInputStream()) {
                    return StreamTail.of(log, limit);
                }
            }));
        } catch (FailsafeException | KubernetesClientException e) {
            LOG.warn(
                    "Could not read the log of the container {} in the pod {}: {}",
                    container,
                    pod.name(),
                    RunFailure.describe(e));
            return Optional.empty();
        }
    }

    @Override
    public Optional<String> latestWarning(Job job) {
        return jobWarnings.messageAbout(job);
    }

    @Override
    public Optional<String> latestWarning(Pod pod) {
        return client
                .v1()
                .events()
                .inNamespace(pod.getMetadata().getNamespace())
                .withFields(Map.of("involvedObject.uid", pod.getMetadata().getUid(), "type", "Warning"))
                .list()
                .getItems()
                .stream()
                // After a failed pull, the kubelet also records Events that only name the state.
                .filter(event -> !String.valueOf(event.getMessage()).matches("Error: (ErrImagePull|ImagePullBackOff)"))
                .max(Comparator.comparing(Timestamps::created))
                .map(Event::getMessage);
    }
}
