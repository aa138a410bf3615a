package dev.postern.operator.archive;

import dev.postern.client.OperatorConfig;
import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.operator.cache.Caches;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.protocol.archive.RunSummary;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Works out from the cached recipes which repository gets a run's pull request. The result is empty if the recipe is missing,
 * has no delivery, or does not allow that repository.
 */
record DeliveryTargets(OperatorConfig config, Caches caches) {
    private static final Logger LOG = LoggerFactory.getLogger(DeliveryTargets.class);

    Optional<ForgeTarget> of(RunSummary run) {
        String stationRef =
                caches.catalog(run.namespace()).stationRefsFor(run.recipe()).getFirst();
        return of(run.namespace(), AgentSpec.of(stationRef).withTargetRepo(run.repo()));
    }

    Optional<ForgeTarget> of(String namespace, AgentSpec spec) {
        RecipeLookup recipes = new RecipeLookup(caches.catalog(namespace), config, namespace);
        try {
            return recipes.planner()
                    .beside(caches.spawners().inNamespace(namespace))
                    .deliveryTarget(recipes.resolve(spec));
        } catch (RunFailure | Rejection e) {
            LOG.debug(
                    "Could not find the repository of a run of {}/{}: {}",
                    namespace,
                    spec.stationRef(),
                    RunFailure.describe(e));
            return Optional.empty();
        }
    }
}
