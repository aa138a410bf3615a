package dev.postern.cli.files;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.station.Station;
import dev.postern.planner.request.Catalog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks up the objects of one namespace in files. An object without a namespace can be applied to any, so it always matches.
 *
 * @param namespace null to match the objects of all namespaces
 */
record FileCatalog(ManifestFiles files, @Nullable String namespace) implements Catalog {
    @Override
    public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
        return inNamespace(type)
                .filter(object -> name.equals(object.getMetadata().getName()))
                .findFirst();
    }

    @Override
    public List<Station> stations() {
        return inNamespace(Station.class).toList();
    }

    private <R extends HasMetadata> Stream<R> inNamespace(Class<R> type) {
        return files.all(type).stream()
                .map(Manifest::object)
                .filter(object -> namespace == null
                        || namespace.equals(
                                requireNonNullElse(object.getMetadata().getNamespace(), namespace)));
    }
}
