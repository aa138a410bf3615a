package dev.postern.operator.reconcile;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Optional;

/** Writes for which a race is an answer and not a failure. */
public final class OptimisticWrites {
    private OptimisticWrites() {}

    /** Empty if one of that name exists. */
    public static <T extends HasMetadata> Optional<T> create(KubernetesClient client, T resource) {
        try {
            return Optional.of(client.resource(resource).create());
        } catch (KubernetesClientException e) {
            if (e.getStatus() != null && "AlreadyExists".equals(e.getStatus().getReason())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /**
     * Empty if the object has changed or gone since it was read, which brings another reconcile. It is not done by
     * server-side apply, whose body is read as YAML, which refuses some characters that an agent can print.
     */
    public static <T extends HasMetadata> Optional<T> status(KubernetesClient client, T resource) {
        try {
            return Optional.of(client.resource(resource).updateStatus());
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_CONFLICT || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
