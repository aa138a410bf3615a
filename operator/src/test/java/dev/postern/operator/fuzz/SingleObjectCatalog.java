package dev.postern.operator.fuzz;

import dev.postern.crds.station.Station;
import dev.postern.planner.request.Catalog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;

/** A namespace with one object of each kind, which is found under any name. */
record SingleObjectCatalog(List<HasMetadata> objects) implements Catalog {
    @Override
    public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
        return objects.stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    @Override
    public List<Station> stations() {
        return find(Station.class, "").stream().toList();
    }
}
