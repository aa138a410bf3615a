package dev.postern.planner.validate;

import dev.postern.agents.spi.Capability;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.run.GatewayModel;
import dev.postern.planner.run.ResolvedAgent;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.model.ModelApi;
import java.util.Optional;
import java.util.OptionalDouble;

/** What an AgentBudget requires of a run. */
public final class BudgetRules {
    private BudgetRules() {}

    /** Returns the most that the run may cost; empty if it calls no model. */
    public static OptionalDouble limitOf(ResolvedRun run, String budget) throws Rejection {
        ResolvedAgent agent = run.recipe().agent();
        GatewayModel gateway = run.recipe().gatewayModel();
        if (run.keptWork() != null) {
            return OptionalDouble.empty();
        }
        if (gateway != null) {
            Double limit = gateway.plan().limits().maxCostUsd();
            if (limit == null) {
                throw new Rejection(
                        Reason.BUDGET_TOO_SMALL,
                        "budget.maxCostUsd",
                        "the run has no limit on its cost, so it cannot fit the AgentBudget " + budget
                                + ": set the recipe's budget.maxCostUsd");
            }
            return OptionalDouble.of(limit);
        }
        if (agent.model().has(Capability.MODEL_CALLS)) {
            throw unmeasured(
                    budget,
                    agent.models().ofRun().bypassedBy()
                            + " bypasses the gateway: use a provider that the gateway supports");
        }
        Optional<String> key = agent.environment().agent().names().stream()
                .filter(ModelApi.allCredentials()::contains)
                .findFirst();
        if (key.isPresent()) {
            throw unmeasured(budget, "its command gets a model's key in " + key.get() + ": remove that variable");
        }
        return OptionalDouble.empty();
    }

    public static void checkCanFit(double limitUsd, AgentBudget budget) throws Rejection {
        if (budget.fault().isEmpty() && limitUsd > budget.getSpec().maxCostUsd()) {
            throw new Rejection(
                    Reason.BUDGET_TOO_SMALL,
                    "budget.maxCostUsd",
                    "the run may cost " + Text.dollars(limitUsd) + ", which is more than the whole AgentBudget "
                            + budget.getMetadata().getName() + " of "
                            + Text.dollars(budget.getSpec().maxCostUsd())
                            + ": set a lower budget.maxCostUsd in the recipe, or raise that budget");
        }
    }

    public static Rejection unmeasured(String budget, String cause) {
        return new Rejection(
                Reason.UNMEASURED_COST,
                "model",
                "the AgentBudget " + budget + " covers this recipe, but the run's cost cannot be measured, because "
                        + cause + ", or take the recipe out of that budget's selector");
    }
}
