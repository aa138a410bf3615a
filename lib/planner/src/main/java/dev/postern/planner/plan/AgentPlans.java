package dev.postern.planner.plan;

import dev.postern.common.net.ControlChannel;
import dev.postern.planner.run.DeliverySettings;
import dev.postern.planner.run.GatewayModel;
import dev.postern.planner.run.ResolvedAgent;
import dev.postern.planner.run.ResolvedDelivery;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.plan.AgentPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes the supervisor's plan. */
public final class AgentPlans {
    /** The variable in which the agent gets the delivery policy, in words. */
    public static final String RULES_VARIABLE = "DELIVERY_RULES";

    private AgentPlans() {}

    public static AgentPlan of(ResolvedRun run) {
        ResolvedRecipe recipe = run.recipe();
        ResolvedAgent agent = recipe.agent();
        AgentPlan.Delivery delivery = run.delivery() == null ? null : delivery(run.delivery());
        Map<String, String> variables = new TreeMap<>(run.variables());
        if (delivery != null) {
            variables.put(RULES_VARIABLE, delivery.rules());
        }
        return new AgentPlan(
                // A server's address may be a credential too.
                agent.cli().withRemoteServers(Map.of()),
                recipe.directory(),
                EnvironmentPlans.of(
                        agent.environment().agent(),
                        variables,
                        agent.environment().withheld()),
                agent.setup(),
                agent.skills(),
                recipe.station().deadline().toSeconds(),
                agent.output(),
                recipe.network().unrestricted() ? null : recipe.network().entries(),
                delivery,
                gateway(recipe).orElse(null));
    }

    static Optional<AgentPlan.Gateway> gateway(ResolvedRecipe recipe) {
        return recipe.needsGateway()
                ? Optional.of(new AgentPlan.Gateway(
                        model(recipe.gatewayModel()),
                        recipe.settings().network().caBundle(),
                        ControlChannel.GATEWAY_PORT))
                : Optional.empty();
    }

    private static AgentPlan.Delivery delivery(ResolvedDelivery delivery) {
        DeliverySettings settings = delivery.settings();
        return new AgentPlan.Delivery(
                delivery.branches(),
                settings.author(),
                settings.commitChanges(),
                settings.policy().describe(),
                settings.verifier() == null ? List.of() : settings.verifier().checks(),
                settings.maxRounds(),
                ControlChannel.COURIER_PORT);
    }

    private static AgentPlan.@Nullable Model model(@Nullable GatewayModel model) {
        return model == null
                ? null
                : new AgentPlan.Model(
                        model.plan().api(),
                        model.bypassProblem(),
                        model.variables().names());
    }
}
