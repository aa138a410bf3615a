package dev.postern.planner.plan;

import dev.postern.agents.SettingChecks;
import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.agents.spi.RecipeSettings;
import dev.postern.agents.spi.SettingProblem;
import dev.postern.agents.spi.ToolLists;
import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.crds.Recipe;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.IssueRun;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.validate.ArgumentLimits;
import dev.postern.protocol.plan.CliPlan;
import java.util.ArrayList;
import java.util.List;

/** Checks a recipe's settings against its agent CLI, and translates them for it. */
final class CliPlans {
    private static final String LANGUAGES = "delivery.pullRequest.languages";

    private CliPlans() {}

    static CliPlan plan(RunRequest run, ModelChoice choice) throws Refusal {
        List<Refusal> problems = problems(run, choice);
        if (!problems.isEmpty()) {
            throw problems.getFirst();
        }
        Recipe recipe = run.recipe();
        if (!choice.has(Capability.MODEL_CALLS)) {
            for (String argument : command(recipe)) {
                ArgumentLimits.checked("tool_config.command", "an argument of tool_config.command", argument);
            }
            return CliPlan.ofCommand(choice.cli().id(), command(recipe));
        }
        ToolLists tools = toolLists(recipe, choice);
        return new CliPlan(
                choice.cli().id(),
                choice.model(),
                List.of(),
                tools.toPlan(),
                choice.has(Capability.TURN_LIMIT) ? recipe.maxTurns() : null,
                McpServers.of(recipe).stream()
                        .filter(server -> tools.offersServer(server.name()))
                        .toList(),
                asksForReport(run, choice) ? languages(recipe) : null);
    }

    /** Every setting of the recipe that this CLI would not enforce. */
    static List<Refusal> problems(RunRequest run, ModelChoice choice) {
        Recipe recipe = run.recipe();
        RecipeSettings settings = new RecipeSettings(
                command(recipe),
                toolLists(recipe, choice),
                recipe.maxTurns(),
                recipe.maxTokens() != null,
                languages(recipe));
        List<SettingProblem> problems = new ArrayList<>(SettingChecks.check(choice, settings));
        languages(recipe).stream()
                .filter(language -> !language.matches("[\\p{L}\\p{M}\\d ()_-]{1,40}"))
                .forEach(language -> problems.add(SettingProblem.unenforceable(
                        LANGUAGES,
                        Json.write(language) + " is not the name of a language: write a name such as English")));
        if (asksForReport(run, choice) && hasSchema(recipe)) {
            problems.add(
                    SettingProblem.unenforceable(
                            "output.schema",
                            "output.schema cannot be enforced for an issue or with languages, because the result of such a run is Postern's own report: remove output.schema"));
        }

        return problems.stream().map(CliPlans::toRefusal).toList();
    }

    static ToolLists toolLists(Recipe recipe, ModelChoice choice) {
        return new ToolLists(
                choice.cli(),
                recipe.allowedTools(),
                recipe.disallowedTools(),
                recipe.permissionMode() == Recipe.PermissionMode.BYPASS,
                recipe.hasShell(),
                McpServers.transports(recipe));
    }

    private static Refusal toRefusal(SettingProblem problem) {
        Reason reason = switch (problem.kind()) {
            case UNENFORCEABLE -> Reason.UNENFORCEABLE_SETTING;
            case MISSING_COMMAND -> Reason.MISSING_COMMAND;
        };
        return new Refusal(reason, problem.field(), problem.message());
    }

    private static boolean asksForReport(RunRequest run, ModelChoice choice) {
        return choice.has(Capability.MODEL_CALLS)
                && (!languages(run.recipe()).isEmpty() || IssueRun.issue(run).isPresent());
    }

    private static boolean hasSchema(Recipe recipe) {
        return recipe.output() != null && OutputPlans.isGiven(recipe.output().schema());
    }

    private static List<String> languages(Recipe recipe) {
        return recipe.delivery() == null
                ? List.of()
                : recipe.delivery().pullRequest().languages().stream()
                        .distinct()
                        .toList();
    }

    private static List<String> command(Recipe recipe) {
        return recipe.toolConfig() == null ? List.of() : recipe.toolConfig().command();
    }
}
