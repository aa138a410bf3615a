package dev.postern.operator.definition;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Reason;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import dev.postern.operator.readiness.ReadinessResult;
import dev.postern.planner.Planner;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.SharedStations;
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
import org.jspecify.annotations.Nullable;

/**
 * A recipe is ready if it could run on one of its Stations, or on a Station with no settings. A problem of a Station
 * shows in that Station's status. A recipe that names a shared Station must be able to run there.
 */
@ControllerConfiguration(name = "postern-recipe", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public record AgentDefinitionReconciler(
        Planner planner, @Nullable StationSpec defaultStation, Clock clock) implements Reconciler<AgentDefinition> {
    @Override
    public UpdateControl<AgentDefinition> reconcile(AgentDefinition recipe, Context<AgentDefinition> context) {
        String shared = recipe.getSpec().stationRef();
        return recipe.specFault()
                .map(ReadinessResult::of)
                .orElseGet(() -> shared == null
                        ? onOwnStations(recipe, context.getSecondaryResourcesAsStream(Station.class))
                        : onSharedStation(recipe, shared, context))
                .writeTo(recipe, context, clock);
    }

    private ReadinessResult onOwnStations(AgentDefinition recipe, Stream<Station> stations) {
        List<StationSpec> own = stations.map(Station::getSpec)
                .filter(station -> recipe.getMetadata().getName().equals(station.agentDefRef()))
                .toList();
        StationSpec first =
                own.isEmpty() ? requireNonNullElse(defaultStation, Planner.PLAIN_STATION) : Planner.PLAIN_STATION;
        return ReadinessResult.of(planner, recipe.getSpec(), first, own);
    }

    /** The framework's index knows only the recipes that named the Station when that last changed, so this asks the cache. */
    private ReadinessResult onSharedStation(AgentDefinition recipe, String name, Context<AgentDefinition> context) {
        String recipeName = recipe.getMetadata().getName();
        Optional<Station> station = ((InformerEventSource<Station, AgentDefinition>)
                        context.eventSourceRetriever().getEventSourceFor(Station.class))
                .get(new ResourceID(name, recipe.getMetadata().getNamespace()));
        try {
            return station.isEmpty()
                    ? ReadinessResult.waitingFor(
                            Reason.STATION_NOT_FOUND, SharedStations.notFoundMessage(name, recipeName))
                    : ReadinessResult.of(
                            planner, recipe.getSpec(), SharedStations.forRecipe(station.get(), recipeName), List.of());
        } catch (Rejection rejection) {
            return ReadinessResult.of(rejection);
        }
    }

    @Override
    public List<EventSource<?, AgentDefinition>> prepareEventSources(EventSourceContext<AgentDefinition> context) {
        SecondaryToPrimaryMapper<Station> toRecipes = station -> {
            String namespace = station.getMetadata().getNamespace();
            Stream<ResourceID> sharing = context.getPrimaryCache()
                    .list(
                            namespace,
                            recipe -> station.getMetadata()
                                    .getName()
                                    .equals(recipe.getSpec().stationRef()))
                    .map(ResourceID::fromResource);
            return Stream.concat(
                            Stream.ofNullable(station.getSpec().agentDefRef())
                                    .map(name -> new ResourceID(name, namespace)),
                            sharing)
                    .collect(toSet());
        };
        return List.of(new InformerEventSource<>(
                InformerEventSourceConfiguration.from(Station.class, AgentDefinition.class)
                        .withSecondaryToPrimaryMapper(toRecipes)
                        .build(),
                context));
    }
}
