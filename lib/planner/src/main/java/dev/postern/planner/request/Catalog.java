package dev.postern.planner.request;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What an Agent can refer to in its namespace. */
public interface Catalog {
    <R extends HasMetadata> Optional<R> find(Class<R> type, String name);

    List<Station> stations();

    /** Returns a catalog in which these objects replace the other's of the same names. */
    default Catalog over(Catalog other) {
        return new Catalog() {
            @Override
            public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
                return Catalog.this.find(type, name).or(() -> other.find(type, name));
            }

            @Override
            public List<Station> stations() {
                return Stream.concat(
                                Catalog.this.stations().stream(),
                                other.stations().stream()
                                        .filter(station -> Catalog.this
                                                .station(station.getMetadata().getName())
                                                .isEmpty()))
                        .toList();
            }
        };
    }

    default Optional<Station> station(String name) {
        return find(Station.class, name);
    }

    /** Returns empty for a shared Station, which an Agent reaches only through its recipe. */
    default Optional<Station> dedicatedStation(String name) {
        return station(name).filter(station -> !station.getSpec().isShared());
    }

    /** Returns the name of the recipe that an Agent with this {@code stationRef} runs. */
    default String recipeNameFor(String stationRef) {
        return station(stationRef)
                .map(station -> station.getSpec().agentDefRef())
                .orElse(stationRef);
    }

    /** Returns the name of the Station that an Agent with this {@code stationRef} runs on. The default Station takes the recipe's. */
    default String stationNameFor(String stationRef) {
        return dedicatedStation(stationRef).isPresent()
                ? stationRef
                : sharedStationNameOf(stationRef).orElse(stationRef);
    }

    default Optional<String> sharedStationNameOf(String recipe) {
        return recipe(recipe).map(found -> found.getSpec().stationRef());
    }

    default String recipeNameOf(Agent agent) {
        return Optional.ofNullable(agent.getStatus())
                .map(AgentStatus::recipe)
                .orElseGet(() -> recipeNameFor(agent.getSpec().stationRef()));
    }

    /** Returns the {@code stationRef} for a later run of an Agent's recipe. The Agent's Station may be shared or gone by now. */
    default String stationRefAfter(Agent earlier) {
        String stationRef = earlier.getSpec().stationRef();
        String recipe = recipeNameOf(earlier);
        return recipe.equals(stationRef) || dedicatedStation(stationRef).isPresent()
                ? stationRef
                : stationRefsFor(recipe).getFirst();
    }

    /**
     * Returns the values of {@code stationRef} that a name can mean. That is the name itself, unless it is the name of a recipe
     * that runs only on Stations of its own.
     */
    default List<String> stationRefsFor(String name) {
        List<String> own = stationNamesOf(name);
        return own.isEmpty()
                        || dedicatedStation(name).isPresent()
                        || sharedStationNameOf(name).isPresent()
                ? List.of(name)
                : own;
    }

    default List<Station> stationsOf(String recipe) {
        return stations().stream()
                .filter(station -> recipe.equals(station.getSpec().agentDefRef()))
                .toList();
    }

    default List<String> stationNamesOf(String recipe) {
        return stationsOf(recipe).stream()
                .map(station -> station.getMetadata().getName())
                .toList();
    }

    default Optional<AgentDefinition> recipe(String name) {
        return find(AgentDefinition.class, name);
    }

    default Optional<Agent> agent(String name) {
        return find(Agent.class, name);
    }
}
