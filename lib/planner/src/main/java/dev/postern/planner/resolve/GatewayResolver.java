package dev.postern.planner.resolve;

import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.common.net.ControlChannel;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.run.PodSettings;
import dev.postern.planner.run.ResolvedAgent;
import dev.postern.planner.run.ResolvedGateway;
import dev.postern.planner.run.RunModels;
import dev.postern.planner.run.Variables;
import dev.postern.protocol.model.ModelTimeout;
import dev.postern.protocol.plan.GatewayPlan;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a run has a gateway, and what that enforces. */
final class GatewayResolver {
    private GatewayResolver() {}

    /** Returns empty for a run that calls no model, and for a provider that the gateway does not support. */
    static Optional<ResolvedGateway> resolve(Recipe recipe, ResolvedAgent agent, PodSettings.Costs costs) {
        ModelChoice choice = agent.model();
        Variables variables = agent.environment().gateway();
        return agent.models()
                .ofRun()
                .gatewayApi()
                .map(api -> new GatewayPlan(
                        api,
                        variables.values(),
                        variables.mapped(),
                        choice.cli().defaultSecretKeys(api),
                        CliResolver.settings(recipe, choice).tools().allowsWeb(),
                        new GatewayPlan.Limits(
                                recipe.maxTokens(),
                                recipe.maxCostUsd() == null ? costs.maxCostUsd() : recipe.maxCostUsd(),
                                recipe.maxCostUsd() == null,
                                choice.has(Capability.TURN_LIMIT) ? null : recipe.maxTurns()),
                        costs.pricesOf(api),
                        choice.has(Capability.OVERLOAD_RETRIES)
                                ? 0
                                : ModelTimeout.OVERLOAD.duration().toSeconds(),
                        ControlChannel.GATEWAY_PORT))
                .map(plan -> new ResolvedGateway(plan, variables, bypassProblem(recipe, plan, agent.models())));
    }

    /** The chart's default budget is no reason to refuse a run. */
    private static @Nullable String bypassProblem(Recipe recipe, GatewayPlan plan, RunModels models) {
        if (!models.mayBypassGateway()) {
            return "the recipe's allowedModels does not let an Agent choose " + models.id();
        }
        if (recipe.hasBudget()) {
            return "budget cannot be enforced";
        }
        return plan.limits().maxTurns() == null ? null : "max_turns cannot be enforced";
    }
}
