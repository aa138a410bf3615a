package dev.postern.operator.archive;

import dev.postern.crds.Labels;
import dev.postern.protocol.archive.ArchiveAccess;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a namespace the ServiceAccount whose tokens read its records. That account has no rights in the cluster. */
final class ReaderAccounts {
    private static final Logger LOG = LoggerFactory.getLogger(ReaderAccounts.class);

    /** The account is applied again after this time, because it or its whole namespace may have been deleted. */
    private static final Duration APPLY_AGAIN = Duration.ofMinutes(1);

    private final KubernetesClient client;
    private final String service;
    private final Map<String, Instant> appliedAt = new ConcurrentHashMap<>();

    ReaderAccounts(KubernetesClient client, String service) {
        this.client = client;
        this.service = service;
    }

    /** A failure is only logged, so that the records still arrive. */
    void ensureIn(String namespace) {
        appliedAt.values().removeIf(time -> time.plus(APPLY_AGAIN).isBefore(Instant.now()));
        if (appliedAt.putIfAbsent(namespace, Instant.now()) != null) {
            return;
        }
        try {
            client.resource(new ServiceAccountBuilder()
                            .withNewMetadata()
                            .withName(ArchiveAccess.READER)
                            .withNamespace(namespace)
                            .addToAnnotations(Labels.ARCHIVE_SERVICE_ANNOTATION, service)
                            .endMetadata()
                            .withAutomountServiceAccountToken(false)
                            .build())
                    .fieldManager("postern")
                    .forceConflicts()
                    .serverSideApply();
        } catch (KubernetesClientException e) {
            LOG.warn(
                    "Could not create the ServiceAccount {} in {}: {}",
                    ArchiveAccess.READER,
                    namespace,
                    e.getMessage());
        }
    }
}
