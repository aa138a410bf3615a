package dev.postern.planner.resolve;

import static dev.postern.planner.problem.Problem.quoted;
import static java.util.Objects.requireNonNullElse;

import dev.postern.agents.AgentClis;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.field.ModelGlob;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.run.ModelRoute;
import dev.postern.planner.run.RunModels;
import io.fabric8.kubernetes.api.model.Container;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Selects the CLI and the route to the model, both for the recipe's own model and for the one that an Agent chose. */
final class ModelResolver {
    private static final Pattern MODEL_ID = Pattern.compile("[!-~]{1,500}");

    private ModelResolver() {}

    static RunModels resolve(Recipe recipe, Container agent, @Nullable String chosen, Problems problems) {
        List<ModelGlob> allowed = new ArrayList<>();
        for (ListEntry<String> glob : ListEntry.of("allowedModels", recipe.allowedModels())) {
            if (checkId(glob.field(), glob.value(), problems)) {
                allowed.add(ModelGlob.of(glob.value()));
            }
        }
        Map<String, String> variables = visibleVariables(recipe, agent);
        String ownId = validId(requireNonNullElse(recipe.model(), ""), problems);
        String runId = chosen == null ? ownId : validId(chosen, problems);
        return new RunModels(route(ownId, variables), route(runId, variables), runId, allowed);
    }

    /** An invalid id may be of any length, so it is replaced by the empty id, which selects the default model. */
    private static String validId(String id, Problems problems) {
        return id.isEmpty() || checkId("model", id, problems) ? id : "";
    }

    private static ModelRoute route(String id, Map<String, String> variables) {
        ModelChoice choice = AgentClis.select(id);
        return new ModelRoute(choice, choice.cli().providerSwitch(variables).orElse(null));
    }

    /** Returns whether the id is valid. */
    private static boolean checkId(String field, String id, Problems problems) {
        boolean valid = MODEL_ID.matcher(id).matches();
        if (!valid) {
            problems.add(
                    Reason.INVALID_MODEL,
                    field,
                    "the model " + quoted(id) + " is not a valid id: use at most 500 ASCII characters, without spaces");
        }
        return valid;
    }

    /** The operator cannot read a value that comes from a Secret or a ConfigMap, so such a switch counts as on. */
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
