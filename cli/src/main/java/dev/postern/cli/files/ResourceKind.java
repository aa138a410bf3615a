package dev.postern.cli.files;

import dev.postern.crds.CheckedResource;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.station.Station;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Postern's kinds of resources, with what the plugin needs to read and validate each. */
public enum ResourceKind {
    AGENT_DEFINITION(AgentDefinition.class),
    STATION(Station.class),
    AGENT(Agent.class),
    AGENT_SPAWNER(AgentSpawner.class),
    AGENT_CAMPAIGN(AgentCampaign.class),
    AGENT_BUDGET(AgentBudget.class);

    private final Class<? extends CheckedResource<?, ?>> type;

    ResourceKind(Class<? extends CheckedResource<?, ?>> type) {
        this.type = type;
    }

    static Optional<ResourceKind> named(String kind) {
        return Stream.of(values()).filter(value -> value.kind().equals(kind)).findFirst();
    }

    public static List<String> allKinds() {
        return Stream.of(values()).map(ResourceKind::kind).toList();
    }

    /** The value of an object's field {@code kind}. */
    String kind() {
        return HasMetadata.getKind(type);
    }

    public String singular() {
        return HasMetadata.getSingular(type);
    }

    String plural() {
        return HasMetadata.getPlural(type);
    }

    Class<? extends CheckedResource<?, ?>> type() {
        return type;
    }
}
