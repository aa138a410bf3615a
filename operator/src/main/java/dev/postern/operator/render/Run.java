package dev.postern.operator.render;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpec;
import dev.postern.crds.Recipe;
import dev.postern.crds.Resources;
import dev.postern.crds.StationSpec;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An Agent with its references resolved. */
public record Run(Agent agent, String stationName, StationSpec station, Recipe recipe) {
    String name() {
        return agent.getMetadata().getName();
    }

    AgentSpec spec() {
        return agent.getSpec();
    }

    List<Resources.Repo> repos() {
        return recipe.resources().repos();
    }

    String branch() {
        return given(spec().branch()).orElse("agent/" + name());
    }

    /** Tools that write manifests often put an empty string where they mean nothing. */
    static Optional<String> given(@Nullable String field) {
        return Optional.ofNullable(field).filter(value -> !value.isEmpty());
    }
}
