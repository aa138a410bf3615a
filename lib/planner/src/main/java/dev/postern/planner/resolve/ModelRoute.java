package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.postern.agents.ProviderSwitch;
import dev.postern.crds.Recipe;
import dev.postern.planner.problem.Refusal;
import dev.postern.protocol.plan.ModelApi;
import io.fabric8.kubernetes.api.model.Container;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A model, and the way to it: through the gateway or round it.
 *
 * @param choice null for {@code exec}
 * @param providerSwitch null unless the recipe or the Station's {@code env} turns one on. The supervisor looks for
 *     one in the image and in {@code envFrom}, which the operator cannot read.
 */
public record ModelRoute(
        @Nullable ModelChoice choice, @Nullable ProviderSwitch providerSwitch) {
    static ModelRoute of(@Nullable String model, Recipe recipe, Container agent) throws Refusal {
        return ModelChoice.of(model)
                .map(choice -> new ModelRoute(
                        choice,
                        ProviderSwitch.find(choice.kind(), visibleVariables(recipe, agent))
                                .orElse(null)))
                .orElse(new ModelRoute(null, null));
    }

    /** The API that the model's id names, whether or not the run takes the gateway to it. */
    Optional<ModelApi> api() {
        return Optional.ofNullable(choice).map(ModelChoice::api);
    }

    /** Empty for a run without a gateway. */
    public Optional<ModelApi> gatewayApi() {
        return api().filter(_ -> providerSwitch == null);
    }

    /** The gateway's variables that the CLI needs itself on this route. */
    List<String> directVariables() {
        return providerSwitch == null ? List.of() : providerSwitch.uses();
    }

    /** What takes the run round the gateway, in a user's words. */
    public String bypassedBy() {
        return providerSwitch != null ? providerSwitch.variable() : choice != null ? choice.model() : "exec";
    }

    /** A value that comes from a Secret or a ConfigMap is taken to be on. */
    private static Map<String, String> visibleVariables(Recipe recipe, Container agent) {
        Map<String, String> variables = new HashMap<>();
        agent.getEnv()
                .forEach(variable -> variables.put(
                        variable.getName(),
                        variable.getValueFrom() == null ? requireNonNullElse(variable.getValue(), "") : "1"));
        variables.putAll(recipe.resources().variables());
        recipe.resources().mappings().keySet().forEach(name -> variables.put(name, "1"));
        return variables;
    }
}
