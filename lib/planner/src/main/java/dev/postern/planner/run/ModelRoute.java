package dev.postern.planner.run;

import dev.postern.agents.spi.ModelChoice;
import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.protocol.model.ModelApi;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A model, and whether its calls go through the gateway.
 *
 * @param providerSwitch null unless the recipe or the Station's {@code env} turns one on. The supervisor looks for
 *     one in the image and in {@code envFrom}, which the operator cannot read.
 */
public record ModelRoute(ModelChoice choice, @Nullable ProviderSwitch providerSwitch) {
    /** The API that the model's id names, whether or not the run uses the gateway. */
    Optional<ModelApi> api() {
        return Optional.ofNullable(choice.api());
    }

    /** Empty for a run without a gateway. */
    public Optional<ModelApi> gatewayApi() {
        return api().filter(_ -> providerSwitch == null);
    }

    /** The gateway's variables that the CLI needs itself on this route. */
    public List<String> directVariables() {
        return providerSwitch == null ? List.of() : providerSwitch.neededVariables();
    }

    /** The variable or the model that makes the run bypass the gateway, for messages. */
    public String bypassedBy() {
        return providerSwitch != null ? providerSwitch.variable() : choice.model();
    }
}
