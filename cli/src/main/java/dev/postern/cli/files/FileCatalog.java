package dev.postern.cli.files;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.station.Station;
import dev.postern.planner.request.Catalog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Looks up the objects of one namespace in files. An object without a namespace can be applied to any, so it always matches.
 *
 * @param namespace null to match the objects of all namespaces
 */
record FileCatalog(ManifestFiles files, @Nullable String namespace) implements Catalog {
    @Override
    public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
        return files.named(name).stream()
                .filter(type::isInstance)
                .map(type::cast)
                .filter(this::isInNamespace)
                .findFirst();
    }

    @Override
    public List<Station> stations() {
        return files.all(Station.class).stream()
                .map(Manifest::object)
                .filter(this::isInNamespace)
                .toList();
    }

    @Override
    public List<Station> stationsOf(String recipe) {
        return files.stationsOf(recipe).stream().filter(this::isInNamespace).toList();
    }

    private boolean isInNamespace(HasMetadata object) {
        return namespace == null
                || namespace.equals(requireNonNullElse(object.getMetadata().getNamespace(), namespace));
    }
}
