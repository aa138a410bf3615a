package dev.postern.operator.agent;

import dev.postern.operator.render.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads logs and Events from the API server. */
record ClusterEvidence(KubernetesClient client, int outputBytes) implements Evidence {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterEvidence.class);

    /** Enough for the courier's event, however little the chart allows {@code status.output}. */
    private static final int COURIER_BYTES = 64 << 10;

    @Override
    public String log(Pod pod, String container) {
        int limit = container.equals(Names.COURIER) ? COURIER_BYTES : outputBytes;
        try (InputStream log = client.pods()
                .resource(pod)
                .inContainer(container)
                .withReadyWaitTimeout(0)
                .getLogInputStream()) {
            return Tail.of(log, limit);
        } catch (IOException | KubernetesClientException e) {
            LOG.warn(
                    "Could not read the log of {} in {}: {}",
                    container,
                    pod.getMetadata().getName(),
                    e.getMessage());
            return "";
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
                .max(Comparator.comparing(Resolver::created))
                .map(event -> event.getMessage());
    }
}
