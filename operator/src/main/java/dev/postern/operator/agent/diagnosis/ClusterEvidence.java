package dev.postern.operator.agent.diagnosis;

import dev.postern.common.text.StreamTail;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads logs and Events from the API server. An instance serves one reconcile, and reads each log once. */
public final class ClusterEvidence implements Evidence {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterEvidence.class);

    /** Enough for the largest kept work in Base64, and for a later copy that was cut short. */
    public static final int COURIER_BYTES = 9 << 18;

    private final KubernetesClient client;
    private final int outputBytes;
    private final boolean gone;
    private final Supplier<Optional<String>> followed;
    private final Map<String, Optional<String>> logs = new HashMap<>();

    /**
     * @param gone whether the pod's node can no longer be asked
     * @param followed the courier's log, if it was read while the pod terminated
     */
    public ClusterEvidence(
            KubernetesClient client, int outputBytes, boolean gone, Supplier<Optional<String>> followed) {
        this.client = client;
        this.outputBytes = outputBytes;
        this.gone = gone;
        this.followed = followed;
    }

    @Override
    public Optional<String> log(Pod pod, String container) {
        return logs.computeIfAbsent(
                container,
                _ -> (container.equals(RunContainers.COURIER) ? followed.get() : Optional.<String>empty())
                        .or(() -> gone ? Optional.empty() : read(pod, container)));
    }

    private Optional<String> read(Pod pod, String container) {
        try (InputStream log = client.pods()
                .resource(pod)
                .inContainer(container)
                .withReadyWaitTimeout(0)
                .getLogInputStream()) {
            return Optional.of(
                    StreamTail.of(log, container.equals(RunContainers.COURIER) ? COURIER_BYTES : outputBytes));
        } catch (IOException | KubernetesClientException e) {
            LOG.warn(
                    "Could not read the log of {} in {}: {}",
                    container,
                    pod.getMetadata().getName(),
                    e.getMessage());
            return Optional.empty();
        }
    }

    @Override
    public Optional<String> warning(HasMetadata about) {
        return client
                .v1()
                .events()
                .inNamespace(about.getMetadata().getNamespace())
                .withFields(Map.of("involvedObject.uid", about.getMetadata().getUid(), "type", "Warning"))
                .list()
                .getItems()
                .stream()
                .max(Comparator.comparing(Timestamps::created))
                .map(event -> event.getMessage());
    }
}
