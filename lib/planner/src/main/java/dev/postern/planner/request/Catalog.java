package dev.postern.planner.request;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;

/** What an Agent can refer to in its namespace. */
public interface Catalog {
    <R extends HasMetadata> Optional<R> find(Class<R> type, String name);

    List<Station> stations();

    default Optional<Station> station(String name) {
        return find(Station.class, name);
    }

    default List<Station> stationsOf(String recipe) {
        return stations().stream()
                .filter(station -> station.getSpec().agentDefRef().equals(recipe))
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
