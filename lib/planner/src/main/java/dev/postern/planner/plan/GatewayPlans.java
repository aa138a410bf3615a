package dev.postern.planner.plan;

import dev.postern.common.net.ControlChannel;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.protocol.plan.GatewayPlan;

/** Writes the gateway's plan. */
public final class GatewayPlans {
    private GatewayPlans() {}

    /** A confined run's gateway has a proxy even if it allows no host, so that the agent is told of a refusal and the status lists it. */
    public static GatewayPlan of(ResolvedRecipe recipe) {
        return new GatewayPlan(
                recipe.gatewayModel() == null ? null : recipe.gatewayModel().plan(),
                recipe.network().unrestricted()
                        ? null
                        : new GatewayPlan.Proxy(
                                recipe.network().entries(),
                                recipe.settings().egress().privateCidrs(),
                                GatewayPlan.Proxy.PORT),
                recipe.remoteMcpServers(),
                ControlChannel.GATEWAY_PORT);
    }
}
