package dev.postern.planner.plan;

import dev.postern.common.net.ControlChannel;
import dev.postern.planner.run.DeliverySettings;
import dev.postern.planner.run.ResolvedDelivery;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.CourierPlan;
import java.time.Duration;

/** Writes the courier's plan. */
public final class CourierPlans {
    /** How long the courier waits for the supervisor after the supervisor's own timeouts have all passed. */
    private static final Duration SUPERVISOR_MARGIN = Duration.ofSeconds(5);

    private CourierPlans() {}

    public static CourierPlan of(ResolvedRun run, ResolvedDelivery delivery) {
        return new CourierPlan(
                run.identity().namespace() + "/" + run.identity().name(),
                run.identity().uid(),
                run.recipe()
                        .settings()
                        .pageOf(run.identity().namespace(), run.identity().name())
                        .orElse(null),
                delivery.keptWork() == null
                        ? supervisor(
                                run.recipe().station().deadline(),
                                delivery.settings().maxRounds())
                        : delivery.keptWork(),
                delivery.remote(),
                delivery.recipeRef(),
                delivery.branches(),
                delivery.pullRequest(),
                delivery.commits(),
                delivery.settings().policy(),
                run.recipe()
                        .verifier()
                        .map(verifier ->
                                verifier(verifier, delivery.pullRequest().foreign()))
                        .orElse(null),
                delivery.hold(),
                // The recipe's model may not be the one that did the kept work.
                delivery.keptWork() == null ? run.recipe().agent().cli().model() : "",
                run.recipe().settings().network(),
                delivery.settings().timeout().toSeconds());
    }

    /** A person's pull request is never made a draft, so it gets no work that fails its checks. */
    private static CourierPlan.Verifier verifier(DeliverySettings.Verifier verifier, boolean foreign) {
        return new CourierPlan.Verifier(
                ControlChannel.VERIFIER_PORT,
                verifier.setup(),
                verifier.checks(),
                verifier.timeout().toSeconds(),
                verifier.draftOnFailure() && !foreign);
    }

    private static CourierPlan.Source supervisor(Duration agentDeadline, int maxRounds) {
        Duration timeout = agentDeadline
                .plus(AgentPlan.TERMINATION_GRACE)
                .plus(AgentPlan.BUNDLING_TIMEOUT)
                .plus(AgentPlan.SHUTDOWN_TIMEOUT)
                .plus(SUPERVISOR_MARGIN);
        return new CourierPlan.FromSupervisor(ControlChannel.COURIER_PORT, timeout.toSeconds(), maxRounds);
    }
}
