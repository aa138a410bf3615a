package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.postern.agents.AgentClis;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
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
 * A model, and whether its calls go through the gateway.
 *
 * @param providerSwitch null unless the recipe or the Station's {@code env} turns one on. The supervisor looks for
 *     one in the image and in {@code envFrom}, which the operator cannot read.
 */
public record ModelRoute(ModelChoice choice, @Nullable ProviderSwitch providerSwitch) {
    static ModelRoute of(@Nullable String model, Recipe recipe, Container agent) throws Refusal {
        Optional<String> id = RunRequest.given(model);
        if (id.isPresent()) {
            checkId("model", id.get());
        }
        ModelChoice choice = AgentClis.select(id.orElse(""));
        return new ModelRoute(
                choice,
                choice.cli().providerSwitch(visibleVariables(recipe, agent)).orElse(null));
    }

    static void checkId(String field, String model) throws Refusal {
        if (!model.matches("[!-~]{1,500}")) {
            throw new Refusal(
                    Reason.INVALID_MODEL,
                    field,
                    "the model " + Json.write(Text.truncate(model, 100))
                            + " is not a valid id: use at most 500 ASCII characters, without spaces");
        }
    }

    /** The API that the model's id names, whether or not the run uses the gateway. */
    Optional<ModelApi> api() {
        return Optional.ofNullable(choice.api());
    }

    /** Empty for a run without a gateway. */
    public Optional<ModelApi> gatewayApi() {
        return api().filter(_ -> providerSwitch == null);
    }

    /** The gateway's variables that the CLI needs itself on this route. */
    List<String> directVariables() {
        return providerSwitch == null ? List.of() : providerSwitch.neededVariables();
    }

    /** The variable or the model that makes the run bypass the gateway, for messages. */
    public String bypassedBy() {
        return providerSwitch != null ? providerSwitch.variable() : choice.model();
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
