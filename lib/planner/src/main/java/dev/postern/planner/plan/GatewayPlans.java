package dev.postern.planner.plan;

import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.common.net.ControlChannel;
import dev.postern.crds.Reason;
import dev.postern.crds.Recipe;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.ModelRoute;
import dev.postern.planner.resolve.ResolvedRun;
import dev.postern.planner.resolve.RunModels;
import dev.postern.planner.resolve.Variables;
import dev.postern.planner.validate.Addresses;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.ModelApi;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The gateway's plan, and what the supervisor is told of it. */
final class GatewayPlans {
    private GatewayPlans() {}

    /** Empty for a run that calls no model, and for a provider that the gateway does not support. */
    static Optional<GatewayPlan> plan(ResolvedRun resolved) throws Refusal {
        ModelChoice choice = resolved.model();
        if (!choice.has(Capability.MODEL_CALLS) || resolved.run().redelivery() != null) {
            return Optional.empty();
        }
        Recipe recipe = resolved.run().recipe();
        Integer maxTurns = choice.has(Capability.TURN_LIMIT) ? null : recipe.maxTurns();
        ModelRoute route = resolved.models().ofRun();
        ModelApi api = route.gatewayApi().orElse(null);
        if (api == null) {
            if (recipe.maxTokens() != null) {
                throw needsGateway("budget", route);
            }
            if (maxTurns != null) {
                throw needsGateway("max_turns", route);
            }
            return Optional.empty();
        }
        Variables variables = resolved.environment().gateway();
        String base = variables.values().getOrDefault(api.baseUrlVariable(), "");
        if (!base.isEmpty()) {
            Addresses.base("resources.env", api.baseUrlVariable(), base);
        }
        return Optional.of(new GatewayPlan(
                api,
                variables.values(),
                variables.mapped(),
                choice.cli().defaultSecretKeys(api),
                CliPlans.toolLists(recipe, choice).allowsWeb(),
                recipe.maxTokens(),
                maxTurns,
                ControlChannel.GATEWAY_PORT));
    }

    static AgentPlan.Gateway forSupervisor(ResolvedRun resolved, GatewayPlan plan) {
        return new AgentPlan.Gateway(
                plan.api(),
                bypassRefusal(resolved.models(), plan),
                resolved.environment().gateway().names(),
                resolved.settings().network().caBundle(),
                plan.controlPort());
    }

    private static @Nullable String bypassRefusal(RunModels models, GatewayPlan plan) {
        if (!models.mayBypassGateway()) {
            return "the recipe's allowedModels does not let an Agent choose " + models.id();
        }
        return plan.maxTokens() == null ? null : "budget cannot be enforced";
    }

    private static Refusal needsGateway(String field, ModelRoute route) {
        return new Refusal(
                Reason.UNENFORCEABLE_SETTING,
                field,
                field + " cannot be enforced with " + route.bypassedBy()
                        + ", which bypasses the gateway: remove one of the two");
    }
}
