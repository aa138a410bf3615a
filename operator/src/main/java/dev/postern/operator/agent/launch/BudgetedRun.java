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
    /** Only the recipe's labels count, because whoever creates an Agent could choose its labels to avoid a budget. */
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
        OptionalDouble limit =
                budgets.isEmpty() ? OptionalDouble.empty() : BudgetRules.limitOf(run, nameOfFirst(budgets));
        if (limit.isEmpty()) {
            return new BudgetedRun(run, new BudgetLedger.Demand(request.agent(), recipe, List.of(), 0));
        }
        double usd = limit.getAsDouble();
        ResolvedRun limited =
                request.recipe().hasBudget() ? run : planner.validateUnderBudget(request, usd, nameOfFirst(budgets));
        return new BudgetedRun(limited, new BudgetLedger.Demand(request.agent(), recipe, budgets, usd));
    }

    /** A rejection names one budget as the cause. */
    private static String nameOfFirst(List<AgentBudget> budgets) {
        return budgets.getFirst().getMetadata().getName();
    }
}
