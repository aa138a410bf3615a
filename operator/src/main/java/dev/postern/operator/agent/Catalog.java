package dev.postern.operator.agent;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentDefinition;
import dev.postern.crds.Station;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;

/** What an Agent can refer to in its namespace. */
public interface Catalog {
    Optional<Station> station(String name);

    Optional<AgentDefinition> recipe(String name);

    List<Station> stations();

    Optional<Agent> agent(String name);

    /** Asks the API server, so that a recipe applied just before its Agent is never missed or stale. */
    static Catalog live(KubernetesClient client, String namespace) {
        return new Catalog() {
            @Override
            public Optional<Station> station(String name) {
                return Optional.ofNullable(client.resources(Station.class)
                        .inNamespace(namespace)
                        .withName(name)
                        .get());
            }

            @Override
            public Optional<AgentDefinition> recipe(String name) {
                return Optional.ofNullable(client.resources(AgentDefinition.class)
                        .inNamespace(namespace)
                        .withName(name)
                        .get());
            }

            @Override
            public Optional<Agent> agent(String name) {
                return Optional.ofNullable(client.resources(Agent.class)
                        .inNamespace(namespace)
                        .withName(name)
                        .get());
            }

            @Override
            public List<Station> stations() {
                return client.resources(Station.class)
                        .inNamespace(namespace)
                        .list()
                        .getItems();
            }
        };
    }
}
