package dev.postern.planner.plan;

import dev.postern.common.net.ControlChannel;
import dev.postern.crds.Recipe;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.ModelChoice;
import dev.postern.planner.resolve.ModelRoute;
import dev.postern.planner.resolve.ResolvedRun;
import dev.postern.planner.resolve.RunModels;
import dev.postern.planner.resolve.Variables;
import dev.postern.planner.validate.Addresses;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.ModelApi;
import dev.postern.protocol.plan.ModelCli;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The gateway's plan, and what the supervisor is told of it. */
final class GatewayPlans {
    private GatewayPlans() {}

    /** Empty for a run that calls no model, and for a provider that the gateway cannot front. */
    static Optional<GatewayPlan> plan(ResolvedRun resolved) throws Refusal {
        ModelChoice choice = resolved.model();
        if (choice == null || resolved.run().redelivery() != null) {
            return Optional.empty();
        }
        Recipe recipe = resolved.run().recipe();
        Integer maxTurns = choice.countsItsTurns() ? null : recipe.maxTurns();
        ModelRoute route = resolved.models().ofRun();
        ModelApi api = route.gatewayApi().orElse(null);
        if (api == null) {
            String because = " with " + route.bypassedBy() + ", which goes round the gateway";
            CliPlans.refuseIf(recipe.maxTokens() != null, "budget", "budget cannot be enforced" + because);
            CliPlans.refuseIf(maxTurns != null, "max_turns", "max_turns cannot be enforced" + because);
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
                sharedKeys(choice.kind(), api),
                new ToolLists(recipe, choice.kind()).allowsWeb(),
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
                plan.linePort());
    }

    private static @Nullable String bypassRefusal(RunModels models, GatewayPlan plan) {
        if (!models.mayBypassGateway()) {
            return "the recipe's allowedModels does not let an Agent choose " + models.id();
        }
        return plan.maxTokens() == null ? null : "budget cannot be enforced";
    }

    private static List<String> sharedKeys(ModelCli.Kind cli, ModelApi api) {
        return switch (cli) {
            case CLAUDE -> List.of(api.usualLogin(), ModelApi.SUBSCRIPTION);
            case CODEX -> List.of(api.usualLogin(), "CODEX_API_KEY");
            case GEMINI, OPENCODE -> List.of(api.usualLogin());
        };
    }
}
