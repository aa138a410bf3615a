package dev.postern.operator.agent.launch;

import dev.postern.crds.budget.AgentBudget;
import dev.postern.operator.budget.BudgetLedger;
import dev.postern.planner.Planner;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.Catalog;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.validate.BudgetRules;
import java.util.List;
import java.util.OptionalDouble;

/** A valid run, and what it must reserve before it starts. */
record BudgetedRun(ResolvedRun run, BudgetLedger.Demand demand) {
    /** Only the recipe's labels count, because whoever creates an Agent chooses that Agent's. */
    static List<AgentBudget> covering(RunRequest request, List<AgentBudget> all, Catalog catalog) {
        return all.stream()
                .filter(budget -> catalog.recipe(request.recipeName())
                        .map(recipe ->
                                budget.getSpec().covers(recipe.getMetadata().getLabels()))
                        .orElse(true))
                .toList();
    }

    /** @param budgets those that cover the run's recipe */
    static BudgetedRun validate(Planner planner, RunRequest request, List<AgentBudget> budgets) throws Rejection {
        ResolvedRun run = planner.validate(request);
        String recipe = run.identity().recipe();
        if (!budgets.isEmpty()) {
            String first = budgets.getFirst().getMetadata().getName();
            OptionalDouble limit = BudgetRules.limitOf(run, first);
            if (limit.isPresent()) {
                return new BudgetedRun(
                        request.recipe().hasBudget()
                                ? run
                                : planner.validateUnderBudget(request, limit.getAsDouble(), first),
                        new BudgetLedger.Demand(request.agent(), recipe, budgets, limit.getAsDouble()));
            }
        }
        return new BudgetedRun(run, new BudgetLedger.Demand(request.agent(), recipe, List.of(), 0));
    }
}
