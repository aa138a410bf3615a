package dev.postern.planner.validate;

import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ProviderHosts;
import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.resolve.RunOptions;
import dev.postern.planner.run.ModelRoute;
import dev.postern.planner.run.ResolvedRecipe;

/** Rejects a confined run whose agent CLI calls its provider directly, and could not reach it. */
final class NetworkRules {

    private NetworkRules() {}

    static void check(ResolvedRecipe recipe, RunOptions options, Problems problems) {
        ModelRoute route = recipe.agent().models().ofRun();
        if (options.redelivery()
                || recipe.network().unrestricted()
                || recipe.gatewayModel() != null
                || !route.choice().has(Capability.MODEL_CALLS)
                || problems.hasAt("model")
                || problems.has(Reason.INVALID_HOST)
                || problems.has(Reason.UNKNOWN_HOST_GROUP)) {
            return;
        }
        ProviderSwitch providerSwitch = route.providerSwitch();
        (providerSwitch == null ? ProviderHosts.UNKNOWN : providerSwitch.hosts())
                .advice(recipe.network().listed())
                .ifPresent(advice -> problems.add(
                        Reason.MODEL_UNREACHABLE,
                        "network.allow",
                        route.bypassedBy() + " bypasses the gateway, so " + advice));
    }
}
