package dev.postern.planner.run;

import dev.postern.protocol.model.ModelPlan;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run's model, as the gateway calls it.
 *
 * @param bypassProblem why a provider switch in the Station's image must fail the run; null if it may bypass the gateway
 */
public record GatewayModel(
        ModelPlan plan, Variables variables, @Nullable String bypassProblem) {

    /** The keys of {@code agent-secrets} in which the gateway looks for the model's key. */
    public List<String> secretKeys() {
        return Stream.concat(plan.defaultKeys().stream(), plan.mapped().values().stream())
                .distinct()
                .toList();
    }
}
