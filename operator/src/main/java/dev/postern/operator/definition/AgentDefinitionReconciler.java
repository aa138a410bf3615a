package dev.postern.operator.definition;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import dev.postern.operator.readiness.ReadinessResult;
import dev.postern.planner.Planner;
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
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A recipe is ready if it could run on one of its Stations, or on a Station with no settings. A problem of a Station
 * shows in that Station's status.
 */
@ControllerConfiguration(name = "postern-recipe", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public record AgentDefinitionReconciler(
        Planner planner, @Nullable StationSpec defaultStation, Clock clock) implements Reconciler<AgentDefinition> {
    @Override
    public UpdateControl<AgentDefinition> reconcile(AgentDefinition recipe, Context<AgentDefinition> context) {
        return readinessOf(recipe, context.getSecondaryResourcesAsStream(Station.class))
                .writeTo(recipe, context, clock);
    }

    private ReadinessResult readinessOf(AgentDefinition recipe, Stream<Station> stations) {
        List<StationSpec> own = stations.map(Station::getSpec)
                .filter(station ->
                        station.agentDefRef().equals(recipe.getMetadata().getName()))
                .toList();
        StationSpec first =
                own.isEmpty() ? requireNonNullElse(defaultStation, Planner.PLAIN_STATION) : Planner.PLAIN_STATION;
        return recipe.specFault()
                .map(ReadinessResult::of)
                .orElseGet(() -> ReadinessResult.of(planner, recipe.getSpec(), first, own));
    }

    @Override
    public List<EventSource<?, AgentDefinition>> prepareEventSources(EventSourceContext<AgentDefinition> context) {
        SecondaryToPrimaryMapper<Station> toRecipe = station -> Set.of(new ResourceID(
                station.getSpec().agentDefRef(), station.getMetadata().getNamespace()));
        return List.of(new InformerEventSource<>(
                InformerEventSourceConfiguration.from(Station.class, AgentDefinition.class)
                        .withSecondaryToPrimaryMapper(toRecipe)
                        .build(),
                context));
    }
}
