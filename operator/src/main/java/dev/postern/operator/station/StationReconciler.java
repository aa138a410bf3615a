package dev.postern.operator.station;

import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Reason;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import dev.postern.operator.readiness.ReadinessResult;
import dev.postern.planner.Planner;
import dev.postern.planner.problem.Rejection;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.SecondaryToPrimaryMapper;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A Station is ready if its recipe could run on it. A shared one is judged with a recipe that has no settings. */
@ControllerConfiguration(name = "postern-station", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public record StationReconciler(Planner planner, Clock clock) implements Reconciler<Station> {
    @Override
    public UpdateControl<Station> reconcile(Station station, Context<Station> context) {
        return readinessOf(station, context.getSecondaryResource(AgentDefinition.class))
                .writeTo(station, context, clock);
    }

    private ReadinessResult readinessOf(Station station, Optional<AgentDefinition> recipe) {
        StationSpec spec = station.getSpec();
        if (station.specFault().isPresent()) {
            return ReadinessResult.of(station.specFault().get());
        }
        if (spec.isShared()) {
            return ReadinessResult.of(planner, Planner.PLAIN_RECIPE, spec, List.of());
        }
        if (recipe.isEmpty()) {
            return ReadinessResult.waitingFor(
                    Reason.RECIPE_NOT_FOUND,
                    "the AgentDefinition " + spec.agentDefRef() + " was not found; create it, or correct agentDefRef");
        }
        return Rejection.ofReference(recipe.get())
                .map(ReadinessResult::of)
                .orElseGet(() -> ReadinessResult.of(planner, recipe.get().getSpec(), spec, List.of()));
    }

    @Override
    public List<EventSource<?, Station>> prepareEventSources(EventSourceContext<Station> context) {
        SecondaryToPrimaryMapper<AgentDefinition> toStations = recipe -> context.getPrimaryCache()
                .list(
                        recipe.getMetadata().getNamespace(),
                        station -> recipe.getMetadata()
                                .getName()
                                .equals(station.getSpec().agentDefRef()))
                .map(ResourceID::fromResource)
                .collect(toSet());
        return List.of(new InformerEventSource<>(
                InformerEventSourceConfiguration.from(AgentDefinition.class, Station.class)
                        .withSecondaryToPrimaryMapper(toStations)
                        .withPrimaryToSecondaryMapper((Station station) -> Stream.ofNullable(
                                        station.getSpec().agentDefRef())
                                .map(name -> new ResourceID(
                                        name, station.getMetadata().getNamespace()))
                                .collect(toSet()))
                        .build(),
                context));
    }
}
