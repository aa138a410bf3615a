package dev.postern.planner.resolve;

import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.agents.spi.RecipeSettings;
import dev.postern.agents.spi.ToolLists;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.run.ResolvedNetwork;
import dev.postern.protocol.plan.CliPlan;
import java.util.List;

/** Translates a recipe's settings for its agent CLI. */
public final class CliResolver {
    private CliResolver() {}

    static CliPlan resolve(
            Recipe recipe, ModelChoice choice, ResolvedNetwork network, boolean forIssue, Problems problems) {
        RecipeSettings settings = settings(recipe, choice);
        if (!choice.has(Capability.MODEL_CALLS)) {
            return CliPlan.ofCommand(choice.cli().id(), settings.command());
        }
        ToolLists tools = network.isOpen() ? settings.tools() : settings.tools().forClosedNetwork();
        return new CliPlan(
                choice.cli().id(),
                choice.model(),
                List.of(),
                tools.toPlan(),
                choice.has(Capability.TURN_LIMIT) ? recipe.maxTurns() : null,
                McpServerResolver.resolve(recipe, problems).stream()
                        .filter(server -> tools.offersServer(server.name()))
                        .toList(),
                forIssue || !settings.languages().isEmpty() ? settings.languages() : null);
    }

    /** What the recipe asks of this CLI, whether or not the CLI can enforce it. */
    public static RecipeSettings settings(Recipe recipe, ModelChoice choice) {
        return new RecipeSettings(
                choice.model(),
                recipe.toolConfig() == null ? List.of() : recipe.toolConfig().command(),
                new ToolLists(
                        choice.cli(),
                        recipe.allowedTools(),
                        recipe.disallowedTools(),
                        recipe.permissionMode() == Recipe.PermissionMode.BYPASS,
                        recipe.hasShell(),
                        McpServerResolver.transports(recipe)),
                recipe.maxTurns(),
                recipe.hasBudget(),
                recipe.delivery() == null
                        ? List.of()
                        : recipe.delivery().pullRequest().languages().stream()
                                .distinct()
                                .toList());
    }
}
