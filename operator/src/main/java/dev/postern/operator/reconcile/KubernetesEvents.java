package dev.postern.operator.reconcile;

import dev.postern.crds.Reason;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Events that {@code kubectl describe} shows on our resources. */
public final class KubernetesEvents {
    private static final Logger LOG = LoggerFactory.getLogger(KubernetesEvents.class);

    private KubernetesEvents() {}

    /** @param occasion determines the Event's name, so that the same occasion is recorded once, even after a failover */
    public static Event about(
            HasMetadata resource, String occasion, String type, Reason reason, String message, Instant at) {
        ObjectMeta metadata = resource.getMetadata();
        String time = Timestamps.format(at);
        return new EventBuilder()
                .withNewMetadata()
                .withName(ObjectNames.shortened(metadata.getName()) + "."
                        + ObjectNames.hash(metadata.getUid() + occasion).substring(0, 16))
                .withNamespace(metadata.getNamespace())
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(resource.getApiVersion())
                .withKind(resource.getKind())
                .withNamespace(metadata.getNamespace())
                .withName(metadata.getName())
                .withUid(metadata.getUid())
                .endInvolvedObject()
                .withType(type)
                .withReason(reason.value())
                .withMessage(message)
                .withFirstTimestamp(time)
                .withLastTimestamp(time)
                .withCount(1)
                .withNewSource("postern", null)
                .build();
    }

    /** A failure is only logged, because no work depends on an Event. */
    public static void record(KubernetesClient client, Event event) {
        try {
            OptimisticWrites.create(client, event);
        } catch (KubernetesClientException e) {
            LOG.warn("Could not record an Event: {}", e.getMessage());
        }
    }
}
