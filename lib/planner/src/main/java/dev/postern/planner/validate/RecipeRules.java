package dev.postern.planner.validate;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Reason;
import dev.postern.crds.definition.DeliverySpec;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.field.GitNames;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.resolve.RunOptions;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.protocol.plan.Branches;
import java.util.Locale;

/** The rules for a recipe on a Station. They hold whichever Agent runs it. */
public final class RecipeRules {
    private RecipeRules() {}

    public static void check(Recipe recipe, ResolvedRecipe resolved, RunOptions options, Problems problems) {
        checkExecution(recipe, problems);
        ModelRules.check(recipe, resolved, options, problems);
        NetworkRules.check(resolved, options, problems);
        DeliverySpec delivery = recipe.delivery();
        if (delivery != null) {
            checkPullRequest(delivery.pullRequest(), problems);
            if (delivery.policy() != null) {
                PolicyRules.check(delivery.policy(), problems);
            }
        }
        OutputRules.check(recipe.output(), resolved.agent(), problems);
        SizeRules.checkRecipe(resolved, problems);
        StepRules.check(recipe, resolved, problems);
        CredentialRules.check(recipe, resolved, options, problems);
        if (delivery != null) {
            SigningRules.check(delivery, resolved, problems);
        }
    }

    private static void checkExecution(Recipe recipe, Problems problems) {
        Recipe.Execution execution = requireNonNullElse(recipe.execution(), Recipe.Execution.INTERACTIVE);
        if (execution != Recipe.Execution.INTERACTIVE) {
            String name = execution.name().toLowerCase(Locale.ROOT);
            problems.add(
                    Reason.UNSUPPORTED_EXECUTION,
                    "execution",
                    recipe.delivery() == null
                            ? "execution " + name + " is not supported: use interactive"
                            : "delivery needs execution interactive, not " + name);
        }
    }

    private static void checkPullRequest(DeliverySpec.PullRequest pullRequest, Problems problems) {
        if (!pullRequest.base().equals(Branches.DEFAULT_BRANCH)) {
            GitNames.check(Reason.INVALID_BASE, "delivery.pullRequest.base", "the base", pullRequest.base())
                    .ifPresent(problems::add);
        }
        if (pullRequest.titleTemplate().isBlank()) {
            problems.add(
                    Reason.EMPTY_TITLE,
                    "delivery.pullRequest.titleTemplate",
                    "titleTemplate gives an empty title: write the pull request's title in it");
        }
    }
}
