package dev.postern.planner.plan;

import dev.postern.common.net.ControlChannel;
import dev.postern.planner.run.DeliverySettings;
import dev.postern.planner.run.GatewayModel;
import dev.postern.planner.run.ResolvedAgent;
import dev.postern.planner.run.ResolvedDelivery;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.SecretKey;
import dev.postern.planner.run.Variables;
import dev.postern.protocol.plan.AgentPlan;
import java.util.Map;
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
        Variables given = agent.environment().agent();
        AgentPlan.Delivery delivery = run.delivery() == null ? null : delivery(run.delivery());
        Map<String, String> variables = new TreeMap<>(given.values());
        variables.putAll(run.variables());
        if (delivery != null) {
            variables.put(RULES_VARIABLE, delivery.rules());
        }
        return new AgentPlan(
                // A server's address may be a credential too.
                agent.cli().withRemoteServers(Map.of()),
                recipe.repos().isEmpty() ? "" : recipe.repos().getFirst().path(),
                variables,
                given.mapped(),
                given.station().stream()
                        .filter(variable -> SecretKey.of(variable).isPresent())
                        .map(Variables::nameOf)
                        .toList(),
                agent.environment().withheld(),
                recipe.station().deadline().toSeconds(),
                agent.output(),
                recipe.network().unrestricted() ? null : recipe.network().entries(),
                delivery,
                recipe.needsGateway()
                        ? new AgentPlan.Gateway(
                                model(recipe.gatewayModel()),
                                recipe.settings().network().caBundle(),
                                ControlChannel.GATEWAY_PORT)
                        : null);
    }

    private static AgentPlan.Delivery delivery(ResolvedDelivery delivery) {
        DeliverySettings settings = delivery.settings();
        return new AgentPlan.Delivery(
                delivery.branches(),
                settings.author(),
                settings.commitChanges(),
                settings.policy().describe(),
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
