package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.postern.agents.spi.ModelChoice;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.Recipe;
import dev.postern.planner.problem.Refusal;
import dev.postern.protocol.plan.ModelApi;
import io.fabric8.kubernetes.api.model.Container;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The recipe's model, the run's model, and whether the recipe lets the Agent choose the run's model.
 *
 * @param id the run's model as it was typed, or empty for the default
 */
public record RunModels(ModelRoute ofRecipe, ModelRoute ofRun, String id, List<ModelGlob> allowed) {
    static RunModels of(RunRequest run, Container agent) throws Refusal {
        Recipe recipe = run.recipe();
        List<ModelGlob> allowed = new ArrayList<>();
        for (String glob : recipe.allowedModels()) {
            allowed.add(ModelGlob.of(glob));
        }
        String id = RunRequest.given(run.spec().model()).orElse(requireNonNullElse(recipe.model(), ""));
        return new RunModels(
                ModelRoute.of(recipe.model(), recipe, agent), ModelRoute.of(id, recipe, agent), id, allowed);
    }

    boolean usesRecipesModel() {
        return ofRun.equals(ofRecipe);
    }

    /** The APIs that this recipe's models can use. Their variables belong to a model, and not to one of the agent's tools. */
    Stream<ModelApi> apis() {
        return Stream.of(
                        ofRecipe.api().stream(),
                        ofRun.api().stream(),
                        allowed.stream().flatMap(ModelGlob::apis))
                .flatMap(apis -> apis)
                .distinct();
    }

    /** The APIs that go through a gateway, in this run or in one with the recipe's own model. */
    public Stream<ModelApi> gatewayApis() {
        return Stream.concat(ofRecipe.gatewayApi().stream(), ofRun.gatewayApi().stream());
    }

    /** Whether the recipe's author has agreed to a run of this model without a gateway. */
    public boolean mayBypassGateway() {
        return usesRecipesModel() || (isListed() && !sharesRecipesKeyWithAnotherCli());
    }

    /** @param globs the recipe's {@code allowedModels}, for the message */
    void checkAllowed(List<String> globs) throws Refusal {
        if (usesRecipesModel()) {
            return;
        }
        if (!allowed.isEmpty() && !isListed()) {
            throw notAllowed(
                    "is not among the recipe's allowedModels: " + Text.truncate(String.join(", ", globs), 500));
        }
        if (ofRun.gatewayApi().isEmpty() && !mayBypassGateway()) {
            throw notAllowed("would run without the gateway"
                    + (ofRun.providerSwitch() == null ? "" : ", because of " + ofRun.bypassedBy())
                    + (isListed()
                            ? ", and so could read the key of the recipe's own model: choose another model"
                            : ", so the recipe must list it in allowedModels"));
        }
    }

    private boolean isListed() {
        return allowed.stream().anyMatch(glob -> glob.allows(id, ofRun.choice()));
    }

    /** A provider switch affects only one CLI, which would then need the same key that the gateway holds for the other. */
    private boolean sharesRecipesKeyWithAnotherCli() {
        ModelChoice chosen = ofRun.choice();
        return !ofRecipe.choice().usesSameCliAs(chosen)
                && ofRecipe.gatewayApi().filter(api -> api == chosen.api()).isPresent();
    }

    private Refusal notAllowed(String why) {
        return new Refusal(Reason.MODEL_NOT_ALLOWED, "model", "the model " + id + " " + why);
    }
}
