package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Reason;
import dev.postern.crds.station.StationSpec;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.run.PodSettings;
import dev.postern.planner.run.ResolvedStation;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.time.Duration;
import java.util.Optional;

/** Finds the agent's container in a Station's template. */
public final class StationResolver {
    private StationResolver() {}

    public static ResolvedStation resolve(StationSpec station, PodSettings settings, Problems problems) {
        if (station.isShared() && station.recipes().isEmpty()) {
            problems.add(
                    Reason.INVALID_FIELD,
                    "agentDefRef",
                    "the Station has no recipe: set agentDefRef, or list in recipes those that may share it");
        } else if (!station.isShared() && !station.recipes().isEmpty()) {
            problems.add(
                    Reason.INVALID_FIELD,
                    "recipes",
                    "a Station with agentDefRef runs that recipe alone: remove recipes, or remove agentDefRef to share the Station");
        }
        PodSpec pod = requireNonNullElse(station.template().getSpec(), new PodSpec());
        Optional<Container> agent = pod.getContainers().stream()
                .filter(container -> ResolvedStation.AGENT_CONTAINER.equals(container.getName()))
                .findFirst();
        if (agent.isEmpty()) {
            problems.add(
                    Reason.NO_AGENT_CONTAINER,
                    ResolvedStation.POD_FIELD + ".containers",
                    "the Station's template has no container named agent: give that name to the container in which the agent is to run");
        }
        return new ResolvedStation(
                requireNonNullElse(station.template().getMetadata(), new ObjectMeta()),
                pod,
                agent.orElseGet(Container::new),
                Duration.ofMinutes(station.deadlineMinutes()),
                settings.placement().platformChoosesUser());
    }
}
