package dev.postern.planner.validate;

import dev.postern.agents.SettingChecks;
import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.agents.spi.RecipeSettings;
import dev.postern.agents.spi.SettingProblem;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.field.Addresses;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.resolve.CliResolver;
import dev.postern.planner.resolve.RunOptions;
import dev.postern.planner.run.GatewayModel;
import dev.postern.planner.run.ModelRoute;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.RunModels;
import java.util.Optional;
import java.util.regex.Pattern;

/** Rejects a model that the recipe does not allow, and each setting that the model's CLI or route would not enforce. */
final class ModelRules {
    private static final String MODEL = "model";
    private static final Pattern LANGUAGE = Pattern.compile("[\\p{L}\\p{M}\\d ()_-]{1,40}");

    private ModelRules() {}

    static void check(Recipe recipe, ResolvedRecipe resolved, RunOptions options, Problems problems) {
        RunModels models = resolved.agent().models();
        // A redelivery calls no model, so it has none to choose and needs no gateway.
        if (!options.redelivery() && !problems.has(Reason.INVALID_MODEL)) {
            whyNotAllowed(recipe, models)
                    .ifPresent(why ->
                            problems.add(Reason.MODEL_NOT_ALLOWED, MODEL, "the model " + models.id() + " " + why));
        }
        // Until the model is right, it is not known which CLI would run.
        if (!problems.hasAt(MODEL)) {
            checkCliSettings(recipe, resolved.agent().model(), problems);
            if (!options.redelivery()) {
                checkRoute(recipe, resolved, problems);
            }
        }
    }

    private static Optional<String> whyNotAllowed(Recipe recipe, RunModels models) {
        if (models.usesRecipesModel()) {
            return Optional.empty();
        }
        if (!models.allowed().isEmpty() && !models.isListed()) {
            return Optional.of("is not among the recipe's allowedModels: "
                    + Text.truncate(String.join(", ", recipe.allowedModels()), 500));
        }
        ModelRoute route = models.ofRun();
        if (route.gatewayApi().isEmpty() && !models.mayBypassGateway()) {
            return Optional.of("would run without the gateway"
                    + (route.providerSwitch() == null ? "" : ", because of " + route.bypassedBy())
                    + (models.isListed()
                            ? ", and so could read the key of the recipe's own model: give it a recipe of its own"
                            : ", so the recipe must list it in allowedModels"));
        }
        return Optional.empty();
    }

    private static void checkCliSettings(Recipe recipe, ModelChoice choice, Problems problems) {
        RecipeSettings settings = CliResolver.settings(recipe, choice);
        for (SettingProblem problem : SettingChecks.check(choice, settings)) {
            Reason reason = switch (problem.kind()) {
                case UNENFORCEABLE -> Reason.UNENFORCEABLE_SETTING;
                case MISSING_COMMAND -> Reason.MISSING_COMMAND;
            };
            problems.add(reason, problem.field(), problem.message());
        }
        settings.languages().stream()
                .filter(language -> !LANGUAGE.matcher(language).matches())
                .forEach(language -> problems.add(
                        Reason.UNENFORCEABLE_SETTING,
                        "delivery.pullRequest.languages",
                        Problem.quoted(language) + " is not the name of a language: write a name such as English"));
    }

    private static void checkRoute(Recipe recipe, ResolvedRecipe resolved, Problems problems) {
        ModelRoute route = resolved.agent().models().ofRun();
        GatewayModel gateway = resolved.gatewayModel();
        if (gateway != null) {
            String variable = gateway.plan().api().baseUrlVariable();
            OptionalText.of(gateway.variables().values().get(variable))
                    .ifPresent(url -> problems.attempt(() -> Addresses.baseWithQuery("resources.env", variable, url)));
        } else if (route.choice().has(Capability.MODEL_CALLS)) {
            if (recipe.hasBudget()) {
                problems.add(needsGateway("budget", route));
            }
            if (recipe.maxTurns() != null && !route.choice().has(Capability.TURN_LIMIT)) {
                problems.add(needsGateway("max_turns", route));
            }
        }
    }

    private static Problem needsGateway(String field, ModelRoute route) {
        return new Problem(
                Reason.UNENFORCEABLE_SETTING,
                field,
                field + " cannot be enforced with " + route.bypassedBy()
                        + ", which bypasses the gateway: remove one of the two");
    }
}
