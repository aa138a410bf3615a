package dev.postern.client;

import dev.postern.crds.station.Station;
import dev.postern.planner.request.Catalog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;

/** A catalog without a cache, so that a recipe which was applied just before its Agent is never missing or out of date. */
public record ClusterCatalog(KubernetesClient client, String namespace) implements Catalog {
    @Override
    public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
        return Optional.ofNullable(
                client.resources(type).inNamespace(namespace).withName(name).get());
    }

    @Override
    public List<Station> stations() {
        return client.resources(Station.class).inNamespace(namespace).list().getItems();
    }
}
