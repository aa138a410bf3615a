package dev.postern.operator.reconcile;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.util.Optional;
import java.util.function.Supplier;

/** Writes that are expected to lose a race now and then, and that report it without an exception. */
public final class OptimisticWrites {
    /** Reading a whole Job from the response would cost more than sending it. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    private record MetadataOnly(ObjectMeta metadata) {}

    private OptimisticWrites() {}

    /** Returns the new object's metadata, or empty if an object of that name already exists. */
    public static Optional<ObjectMeta> create(KubernetesClient client, HasMetadata resource) {
        try {
            return Optional.of(metadataIn(client, client.raw(collectionOf(resource), "POST", resource)));
        } catch (KubernetesClientException e) {
            if (e.getStatus() != null && "AlreadyExists".equals(e.getStatus().getReason())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Returns the object's new metadata, or empty if it has changed or was deleted since it was read. */
    public static Optional<ObjectMeta> update(KubernetesClient client, HasMetadata resource) {
        return unlessOutdated(() -> client.raw(pathOf(resource), "PUT", resource))
                .map(json -> metadataIn(client, json));
    }

    /**
     * Returns empty if the object has changed or was deleted since it was read, which causes another reconcile. It does
     * not use server-side apply, whose body is parsed as YAML, which rejects some characters that an agent can print.
     */
    public static <T extends HasMetadata> Optional<T> status(KubernetesClient client, T resource) {
        return unlessOutdated(() -> client.resource(resource).updateStatus());
    }

    /** The same for a frequent write. It does not copy the resource, and reads only these fields of the response. */
    public static <T> Optional<T> status(
            KubernetesClient client, CustomResource<?, ?> resource, Class<T> responseFields) {
        return unlessOutdated(() -> client.raw(pathOf(resource) + "/status", "PUT", resource))
                .map(json -> client.getKubernetesSerialization().unmarshal(json, responseFields));
    }

    /** It does nothing if the object was deleted, or if the patch names another uid or version than the object has. */
    public static void mergePatch(KubernetesClient client, HasMetadata resource, JsonNode patch) {
        unlessOutdated(() -> client.resource(resource).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString()));
    }

    private static ObjectMeta metadataIn(KubernetesClient client, String response) {
        return client.getKubernetesSerialization()
                .unmarshal(response, MetadataOnly.class)
                .metadata();
    }

    private static String pathOf(HasMetadata resource) {
        return collectionOf(resource) + "/" + resource.getMetadata().getName();
    }

    private static String collectionOf(HasMetadata resource) {
        return String.join(
                "/",
                resource.getApiVersion().contains("/") ? "/apis" : "/api",
                resource.getApiVersion(),
                "namespaces",
                resource.getMetadata().getNamespace(),
                resource.getPlural());
    }

    private static <T> Optional<T> unlessOutdated(Supplier<T> write) {
        try {
            return Optional.ofNullable(write.get());
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_CONFLICT || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
