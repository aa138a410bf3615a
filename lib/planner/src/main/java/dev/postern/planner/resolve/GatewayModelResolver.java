package dev.postern.planner.resolve;

import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.run.GatewayModel;
import dev.postern.planner.run.PodSettings;
import dev.postern.planner.run.ResolvedAgent;
import dev.postern.planner.run.ResolvedNetwork;
import dev.postern.planner.run.RunModels;
import dev.postern.planner.run.Variables;
import dev.postern.protocol.model.ModelPlan;
import dev.postern.protocol.model.ModelTimeout;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a run's model goes through the gateway, and what that enforces. */
final class GatewayModelResolver {
    private GatewayModelResolver() {}

    /** Returns empty for a run that calls no model, and for a provider that the gateway does not support. */
    static Optional<GatewayModel> resolve(
            Recipe recipe, ResolvedAgent agent, ResolvedNetwork network, PodSettings.Costs costs) {
        ModelChoice choice = agent.model();
        Variables variables = agent.environment().gateway();
        return agent.models()
                .ofRun()
                .gatewayApi()
                .map(api -> new ModelPlan(
                        api,
                        variables.values(),
                        variables.mapped(),
                        choice.cli().defaultSecretKeys(api),
                        CliResolver.settings(recipe, choice).tools().webAccess(network.isOpen()),
                        new ModelPlan.Limits(
                                recipe.maxTokens(),
                                recipe.maxCostUsd() == null ? costs.maxCostUsd() : recipe.maxCostUsd(),
                                recipe.maxCostUsd() == null,
                                choice.has(Capability.TURN_LIMIT) ? null : recipe.maxTurns()),
                        costs.pricesOf(api),
                        choice.has(Capability.OVERLOAD_RETRIES)
                                ? 0
                                : ModelTimeout.OVERLOAD.duration().toSeconds()))
                .map(plan -> new GatewayModel(plan, variables, bypassProblem(recipe, plan, agent.models())));
    }

    /** The chart's default budget is no reason to refuse a run. */
    private static @Nullable String bypassProblem(Recipe recipe, ModelPlan plan, RunModels models) {
        if (!models.mayBypassGateway()) {
            return "the recipe's allowedModels does not let an Agent choose " + models.id();
        }
        if (recipe.hasBudget()) {
            return "budget cannot be enforced";
        }
        return plan.limits().maxTurns() == null ? null : "max_turns cannot be enforced";
    }
}
