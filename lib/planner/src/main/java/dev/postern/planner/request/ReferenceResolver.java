package dev.postern.planner.request;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.CheckedResource;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.planner.problem.Rejection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds an Agent's Station and recipe. */
public record ReferenceResolver(Catalog catalog, @Nullable StationSpec defaultStation, Instant now) {
    /** How long an Agent waits for a missing Station or recipe. */
    private static final Duration REFERENCE_TIMEOUT = Duration.ofMinutes(10);

    /** How long a new recipe stays off the default Station, since the same sync may be about to apply its own. */
    private static final Duration STATION_GRACE = Duration.ofSeconds(5);

    private static final Duration EARLIER_RUN_RECHECK = Duration.ofSeconds(5);

    public sealed interface Result {}

    public record Found(RunRequest run) implements Result {}

    public sealed interface Unresolved extends Result {
        Reason reason();

        String message();
    }

    /** Something is missing that may still be applied. Try again after {@code recheck} at the latest. */
    public record Waiting(Reason reason, String message, Duration recheck) implements Unresolved {}

    /** The Agent can never run. */
    public record Rejected(Reason reason, String message) implements Unresolved {}

    public Result resolve(Agent agent) {
        return agent.fault()
                .<Result>map(fault -> new Rejected(fault.reason(), fault.describe()))
                .orElseGet(() -> byStationRef(agent, agent.getSpec().stationRef()));
    }

    private Result byStationRef(Agent agent, String name) {
        Optional<Station> named = catalog.station(name);
        return named.flatMap(ReferenceResolver::rejectionOfFaulty)
                .or(() -> named.map(Station::getSpec)
                        .filter(station -> !station.isShared())
                        .map(station -> onOwnStation(agent, name, station)))
                .orElseGet(() -> byRecipeName(agent, name, named.isPresent()));
    }

    private Result byRecipeName(Agent agent, String name, boolean namesSharedStation) {
        Optional<AgentDefinition> recipe = catalog.recipe(name);
        String shared = recipe.map(found -> found.getSpec().stationRef()).orElse(null);
        if (shared != null) {
            return onSharedStation(agent, shared, recipe.orElseThrow());
        }
        return namesSharedStation
                ? waitOrReject(agent, Reason.RECIPE_NOT_FOUND, SharedStations.namedByAgentMessage(name))
                : onDefaultStation(agent, name, recipe);
    }

    private Result onSharedStation(Agent agent, String name, AgentDefinition recipe) {
        String recipeName = recipe.getMetadata().getName();
        Optional<Station> station = catalog.station(name);
        try {
            return station.isEmpty()
                    ? waitOrReject(agent, Reason.STATION_NOT_FOUND, SharedStations.notFoundMessage(name, recipeName))
                    : found(agent, name, SharedStations.forRecipe(station.get(), recipeName), recipe);
        } catch (Rejection rejection) {
            return refused(rejection);
        }
    }

    private static Optional<Result> rejectionOfFaulty(CheckedResource<?, ?> reference) {
        return Rejection.ofReference(reference).map(ReferenceResolver::refused);
    }

    private static Result refused(Rejection rejection) {
        return new Rejected(rejection.reason(), rejection.explanation());
    }

    private Result onOwnStation(Agent agent, String name, StationSpec station) {
        String recipeName = requireNonNull(station.agentDefRef());
        return catalog.recipe(recipeName)
                .map(recipe -> found(agent, name, station, recipe))
                .orElseGet(() -> waitOrReject(
                        agent,
                        Reason.RECIPE_NOT_FOUND,
                        "the AgentDefinition " + recipeName + " of the Station " + name
                                + " was not found: create it, or correct agentDefRef"));
    }

    private Result onDefaultStation(Agent agent, String name, Optional<AgentDefinition> recipe) {
        Optional<StationSpec> station = Optional.ofNullable(defaultStation).map(spec -> spec.forRecipe(name));
        if (station.isEmpty()) {
            return waitOrReject(
                    agent,
                    Reason.STATION_NOT_FOUND,
                    "the Station " + name
                            + " was not found, and the default Station is off: create the Station, or correct stationRef");
        }
        if (recipe.isEmpty()) {
            return waitOrReject(
                    agent, Reason.STATION_NOT_FOUND, "no Station or AgentDefinition named " + name + " was found");
        }
        List<String> own = catalog.stationNamesOf(name);
        if (!own.isEmpty()) {
            return waitOrReject(
                    agent,
                    Reason.STATION_NOT_FOUND,
                    "the Station " + name
                            + " was not found, and the recipe of that name has a Station of its own: set stationRef to "
                            + String.join(" or ", own));
        }
        // Timestamps are cut to the second, so the recipe may be that much younger than it looks.
        Duration graceLeft = Duration.between(
                now, Timestamps.created(recipe.get()).plus(STATION_GRACE).plusSeconds(1));
        return graceLeft.isPositive()
                ? new Waiting(
                        Reason.RECIPE_IS_NEW,
                        "the recipe " + name
                                + " is new, so the run waits a few seconds in case its Station is applied too",
                        graceLeft)
                : found(agent, name, station.get(), recipe.get());
    }

    private Result found(Agent agent, String stationName, StationSpec station, AgentDefinition recipe) {
        Optional<Result> refused = rejectionOfFaulty(recipe);
        if (refused.isPresent()) {
            return refused.get();
        }
        AgentSpec spec = agent.getSpec();
        RunRequest run = new RunRequest(agent, stationName, station, recipe.getSpec(), null, null);
        if (spec.redeliver() != null) {
            return redelivery(run, spec.redeliver());
        }
        String continues = spec.continues();
        if (continues == null) {
            return new Found(run);
        }
        return Continuation.storedIn(agent)
                .<Result>map(stored -> new Found(run.withInherited(stored)))
                .orElseGet(() -> continuation(run, continues));
    }

    private Result continuation(RunRequest run, String name) {
        Agent named = name.equals(run.name()) ? null : catalog.agent(name).orElse(null);
        if (named == null) {
            return new Rejected(
                    Reason.NO_EARLIER_RUN,
                    "continues names " + name
                            + ", which is not an earlier Agent: check the name, or start a new run with branch and continueBranch");
        }
        if (!named.hasEnded()) {
            return new Waiting(
                    Reason.EARLIER_RUN_IN_PROGRESS,
                    "waiting for the end of " + name + ", which this run continues",
                    EARLIER_RUN_RECHECK);
        }
        // Only the run that did the work knows the task.
        Agent earlier = Optional.ofNullable(named.getSpec().redeliver())
                .flatMap(catalog::agent)
                .filter(Agent::hasEnded)
                .orElse(named);
        String recipe = catalog.recipeNameOf(earlier);
        if (!recipe.equals(run.recipeName())) {
            return new Rejected(
                    Reason.OTHER_RECIPE,
                    name + " ran the recipe " + recipe + ", not " + run.recipeName() + ": set stationRef to "
                            + catalog.stationRefAfter(earlier));
        }
        return rejectionOfFaulty(earlier)
                .orElseGet(() -> new Found(run.withInherited(Continuation.from(earlier, named))));
    }

    private Result redelivery(RunRequest run, String name) {
        Agent original = catalog.agent(name).filter(Agent::hasEnded).orElse(null);
        if (original == null) {
            return new Rejected(
                    Reason.NO_KEPT_WORK,
                    "redeliver names " + name
                            + ", which is not an Agent that has ended: check the name, or wait for that run to end");
        }
        try {
            Rejection.throwIfFaulty(original);
            String approvedCommit = run.agent().getMetadata().getAnnotations().get(Labels.APPROVED_COMMIT_ANNOTATION);
            return new Found(run.withRedelivery(Redelivery.of(original, run.recipeName(), approvedCommit)));
        } catch (Rejection rejection) {
            return refused(rejection);
        }
    }

    private Result waitOrReject(Agent agent, Reason reason, String message) {
        // For a queued Agent the timeout starts now, since its Station may only be being replaced.
        Instant since =
                agent.reason().isEmpty() ? Timestamps.created(agent) : Timestamps.waitingSince(agent, reason, now);
        Duration left = Duration.between(now, since.plus(REFERENCE_TIMEOUT));
        return left.isPositive()
                ? new Waiting(reason, message, left)
                : new Rejected(reason, message + " (waited " + REFERENCE_TIMEOUT.toMinutes() + " minutes)");
    }
}
