package dev.postern.planner.resolve;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentDefinition;
import dev.postern.crds.AgentSpec;
import dev.postern.crds.CheckedResource;
import dev.postern.crds.Reason;
import dev.postern.crds.StationSpec;
import dev.postern.planner.problem.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds an Agent's Station and recipe. */
public record Resolver(Catalog catalog, @Nullable StationSpec defaultStation, Instant now) {
    static final Duration PATIENCE = Duration.ofMinutes(10);

    /** A recipe's Station may be a moment behind it in the same sync. */
    private static final Duration SETTLING = Duration.ofSeconds(5);

    public sealed interface Result {}

    public record Found(RunRequest run) implements Result {}

    public sealed interface Unresolved extends Result {
        Reason reason();

        String message();
    }

    /** Something is missing that may still be applied. Try again after {@code recheck} at the latest. */
    public record Waiting(Reason reason, String message, Duration recheck) implements Unresolved {}

    /** The Agent can never run. */
    public record Refused(Reason reason, String message) implements Unresolved {}

    public Result resolve(Agent agent) {
        return agent.fault()
                .<Result>map(fault -> new Refused(fault.reason(), fault.describe()))
                .orElseGet(() -> named(agent, agent.getSpec().stationRef()));
    }

    private Result named(Agent agent, String name) {
        return catalog.station(name)
                .map(station -> refused(station).orElseGet(() -> onStation(agent, name, station.getSpec())))
                .orElseGet(() -> onDefaultStation(agent, name));
    }

    private static Optional<Result> refused(CheckedResource<?, ?> reference) {
        return Refusal.ofReference(reference).map(Resolver::failed);
    }

    private static Result failed(Refusal refusal) {
        return new Refused(refusal.reason(), refusal.explanation());
    }

    private Result onStation(Agent agent, String name, StationSpec station) {
        String recipeName = station.agentDefRef();
        return catalog.recipe(recipeName)
                .map(recipe -> found(agent, station, recipe))
                .orElseGet(() -> missing(
                        agent,
                        Reason.RECIPE_NOT_FOUND,
                        "the AgentDefinition " + recipeName + " of the Station " + name + " was not found"));
    }

    private Result onDefaultStation(Agent agent, String name) {
        Optional<StationSpec> station = Optional.ofNullable(defaultStation).map(spec -> spec.forRecipe(name));
        if (station.isEmpty()) {
            return missing(
                    agent,
                    Reason.STATION_NOT_FOUND,
                    "the Station " + name + " was not found, and the default Station is off");
        }
        Optional<AgentDefinition> recipe = catalog.recipe(name);
        if (recipe.isEmpty()) {
            return missing(
                    agent, Reason.STATION_NOT_FOUND, "no Station or AgentDefinition named " + name + " was found");
        }
        List<String> own = catalog.stationsOf(name).stream()
                .map(other -> other.getMetadata().getName())
                .toList();
        if (!own.isEmpty()) {
            return missing(
                    agent,
                    Reason.STATION_NOT_FOUND,
                    "the Station " + name
                            + " was not found, and the recipe of that name has a Station of its own: set stationRef to "
                            + String.join(" or ", own));
        }
        // Timestamps are cut to the second, so the recipe may be that much younger than it looks.
        Duration toSettle = Duration.between(
                now, Timestamps.created(recipe.get()).plus(SETTLING).plusSeconds(1));
        return toSettle.isPositive()
                ? new Waiting(
                        Reason.RECIPE_IS_NEW,
                        "the recipe " + name + " is new, so its Station may be about to appear",
                        toSettle)
                : found(agent, station.get(), recipe.get());
    }

    private Result found(Agent agent, StationSpec station, AgentDefinition recipe) {
        Optional<Result> refused = refused(recipe);
        if (refused.isPresent()) {
            return refused.get();
        }
        AgentSpec spec = agent.getSpec();
        if (spec.redeliver() == null) {
            return new Found(new RunRequest(agent, spec.stationRef(), station, recipe.getSpec(), null));
        }
        Optional<Agent> original = catalog.agent(spec.redeliver()).filter(Agent::hasEnded);
        return original.flatMap(Resolver::refused).orElseGet(() -> redelivery(agent, station, recipe, original));
    }

    private static Result redelivery(
            Agent agent, StationSpec station, AgentDefinition recipe, Optional<Agent> original) {
        AgentSpec spec = agent.getSpec();
        try {
            Redelivery redelivery = Redelivery.of(
                    original.orElseThrow(() -> new Refusal(
                            Reason.NO_KEPT_WORK,
                            "redeliver",
                            "redeliver names " + spec.redeliver() + ", which is not an Agent that has ended")),
                    station.agentDefRef());
            return new Found(new RunRequest(agent, spec.stationRef(), station, recipe.getSpec(), redelivery));
        } catch (Refusal refusal) {
            return failed(refusal);
        }
    }

    private Result missing(Agent agent, Reason reason, String message) {
        // One that has been queued for long gets its own time, for a Station that is only being replaced.
        Instant since =
                agent.reason().isEmpty() ? Timestamps.created(agent) : Timestamps.waitingSince(agent, reason, now);
        Duration left = Duration.between(now, since.plus(PATIENCE));
        return left.isPositive()
                ? new Waiting(reason, message, left)
                : new Refused(reason, message + " (waited " + PATIENCE.toMinutes() + " minutes)");
    }
}
