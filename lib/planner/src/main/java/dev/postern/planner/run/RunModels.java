package dev.postern.planner.run;

import dev.postern.agents.spi.ModelChoice;
import dev.postern.planner.field.ModelGlob;
import dev.postern.protocol.model.ModelApi;
import java.util.List;
import java.util.stream.Stream;

/**
 * The recipe's model, the run's model, and whether the recipe lets the Agent choose the run's model.
 *
 * @param id the run's model as it was typed, or empty for the default
 */
public record RunModels(ModelRoute ofRecipe, ModelRoute ofRun, String id, List<ModelGlob> allowed) {

    public boolean usesRecipesModel() {
        return ofRun.equals(ofRecipe);
    }

    /** The APIs that this recipe's models can use. Their variables belong to a model, and not to one of the agent's tools. */
    public Stream<ModelApi> apis() {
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

    /** Whether an entry of {@code allowedModels} matches the run's model. */
    public boolean isListed() {
        return allowed.stream().anyMatch(glob -> glob.allows(id, ofRun.choice()));
    }

    /** A provider switch affects only one CLI, which would then need the same key that the gateway holds for the other. */
    private boolean sharesRecipesKeyWithAnotherCli() {
        ModelChoice chosen = ofRun.choice();
        return !ofRecipe.choice().usesSameCliAs(chosen)
                && ofRecipe.gatewayApi().filter(api -> api == chosen.api()).isPresent();
    }
}
