package dev.postern.planner.resolve;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpec;
import dev.postern.crds.Recipe;
import dev.postern.crds.Resources;
import dev.postern.crds.StationSpec;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.validate.GitNames;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An Agent with its references resolved.
 *
 * @param redelivery null for a run with an agent of its own
 */
public record RunRequest(
        Agent agent,
        String stationName,
        StationSpec station,
        Recipe recipe,
        @Nullable Redelivery redelivery) {
    /** For finding out what such a run would get. */
    public static RunRequest sample(AgentSpec spec, StationSpec station, Recipe recipe) {
        return new RunRequest(sample(spec), spec.stationRef(), station, recipe, null);
    }

    public static Agent sample(AgentSpec spec) {
        Agent agent = new Agent();
        agent.setMetadata(new ObjectMetaBuilder()
                .withName("sample")
                .withNamespace("sample")
                .withUid("sample")
                .build());
        agent.setSpec(spec);
        return agent;
    }

    /** A copy whose Agent has a sample value for each of these parameters that it lacks. */
    RunRequest withSamples(List<String> names) {
        Map<String, String> parameters = new HashMap<>(spec().parameters());
        names.forEach(name -> parameters.putIfAbsent(name, "x"));
        Agent copy = new Agent();
        copy.setMetadata(new ObjectMetaBuilder(agent.getMetadata()).build());
        copy.setSpec(agent.getSpec().withParameters(parameters));
        return new RunRequest(copy, stationName, station, recipe, redelivery);
    }

    public String name() {
        return agent.getMetadata().getName();
    }

    public AgentSpec spec() {
        return redelivery == null ? agent.getSpec() : redelivery.over(agent.getSpec());
    }

    public List<Resources.Repo> repos() {
        return recipe.resources().repos();
    }

    public boolean continuesBranch() {
        return Boolean.TRUE.equals(spec().continueBranch());
    }

    /** Whether the branch's name is Postern's choice: the default one, or that of an issue. */
    public boolean hasGeneratedBranch() {
        return (given(agent.getSpec().branch()).isEmpty()
                        && (redelivery == null
                                || given(redelivery.original().getSpec().branch())
                                        .isEmpty()))
                || IssueRun.issue(this)
                        .filter(issue -> branch().equals(issue.defaultBranch()))
                        .isPresent();
    }

    public String branch() {
        String own = "agent/" + name();
        // Kubernetes takes names that git does not, such as x.lock.
        return given(spec().branch())
                .orElse(
                        GitNames.isValid(own)
                                ? own
                                : "agent/" + ObjectNames.shortened(name()).replace('.', '-'));
    }

    /** Tools that write manifests often put an empty string where they mean nothing. */
    public static Optional<String> given(@Nullable String field) {
        return Optional.ofNullable(field).filter(value -> !value.isEmpty());
    }
}
