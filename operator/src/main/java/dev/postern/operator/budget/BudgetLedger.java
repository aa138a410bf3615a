package dev.postern.operator.budget;

import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.budget.BudgetStatus;
import dev.postern.crds.budget.BudgetStatus.Reservation;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.reconcile.OptimisticWrites;
import dev.postern.operator.reconcile.ReconcileTrigger;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.validate.BudgetRules;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Makes every change to the budgets' totals. Each is written over the version that it was computed from, so not even two leaders
 * at once could reserve the same dollar.
 */
public final class BudgetLedger {
    private final KubernetesClient client;
    private final Clock clock;
    private final WaitingRuns waiting = new WaitingRuns();
    private final ReconcileTrigger<Agent> agentTrigger = new ReconcileTrigger<>("budgets");
    private final ReconcileTrigger<AgentBudget> budgetTrigger = new ReconcileTrigger<>("runs");

    /** A burst of launches would otherwise lose most of its writes to conflicts. */
    private final Map<String, Object> locksByNamespace = new ConcurrentHashMap<>();

    /**
     * What one run needs.
     *
     * @param budgets those that cover its recipe
     */
    public record Demand(Agent agent, String recipe, List<AgentBudget> budgets, double usd) {
        private Reservation reservation() {
            return new Reservation(
                    agent.getMetadata().getName(), agent.getMetadata().getUid(), usd);
        }
    }

    public BudgetLedger(KubernetesClient client, Caches caches, Clock clock) {
        this.client = client;
        this.clock = clock;
        caches.agents().listen((agent, exists) -> {
            if (!exists || !agent.hasReason(Reason.WAITING_FOR_BUDGET)) {
                stopWaiting(agent);
            }
        });
        caches.recipes().listen((recipe, _) -> wakeAll(run -> run.recipe().equals(ResourceID.fromResource(recipe))));
    }

    /** The reconciler of Agents needs this among its event sources. */
    public ReconcileTrigger<Agent> agentTrigger() {
        return agentTrigger;
    }

    ReconcileTrigger<AgentBudget> budgetTrigger() {
        return budgetTrigger;
    }

    /**
     * Returns what the run has to wait for, if anything, and reserves nothing. An Agent that waits is reconciled when there is room.
     *
     * @throws Rejection if it can never fit
     */
    public Optional<String> check(Demand demand) throws Rejection {
        for (AgentBudget budget : demand.budgets()) {
            BudgetRules.checkCanFit(demand.usd(), budget);
        }
        // The run is told of the longest wait.
        return demand.budgets().stream()
                .map(budget -> Balance.of(budget, clock.instant()))
                .filter(balance -> !balance.fits(demand.reservation()))
                .max(Comparator.comparing(
                        balance -> balance.mayFitInThisPeriod(demand.usd()) ? Instant.MIN : balance.periodEnd()))
                .map(balance -> startWaiting(demand, balance));
    }

    /** Reserves in all of the budgets or in none, and returns what the run has to wait for in the second case. It is safe to repeat. */
    public Optional<String> reserve(Demand demand) {
        Reservation wanted = demand.reservation();
        for (AgentBudget budget : demand.budgets()) {
            Optional<Balance> full = change(budget, balance -> balance.fits(wanted) ? balance.with(wanted) : balance)
                    .filter(balance -> !balance.reservations().contains(wanted));
            if (full.isPresent()) {
                release(demand);
                return Optional.of(startWaiting(demand, full.get()));
            }
        }
        stopWaiting(demand.agent());
        return Optional.empty();
    }

    /** Removes the run's reservations. Call it only if the run certainly has no Job. */
    public void release(Demand demand) {
        demand.budgets()
                .forEach(budget -> change(
                        budget, balance -> balance.settled(demand.reservation().uid(), 0)));
    }

    /** Returns the balance as it is now stored; empty if the budget has been deleted. */
    Optional<Balance> change(AgentBudget known, UnaryOperator<Balance> change) {
        synchronized (locksByNamespace.computeIfAbsent(known.getMetadata().getNamespace(), _ -> new Object())) {
            while (true) {
                AgentBudget budget = client.resource(known).get();
                if (budget == null) {
                    return Optional.empty();
                }
                Balance balance = change.apply(Balance.of(budget, clock.instant()));
                BudgetStatus status = balance.toStatus(level(balance), clock);
                if (status.equals(budget.getStatus())) {
                    return Optional.of(balance);
                }
                budget.setStatus(status);
                if (OptimisticWrites.status(client, budget).isPresent()) {
                    return Optional.of(balance);
                }
            }
        }
    }

    Reason level(Balance balance) {
        return balance.level(waiting.anyMustWaitForNextPeriod(balance));
    }

    void wakeFitting(Balance balance) {
        waiting.fitting(balance).forEach(agentTrigger::trigger);
    }

    void wakeAll(Predicate<WaitingRuns.Waiting> condition) {
        waiting.matching(condition).forEach(run -> agentTrigger.trigger(run.agent()));
    }

    /** The message names no amount that changes, since each change would be a write to every waiting Agent. */
    private String startWaiting(Demand demand, Balance balance) {
        ResourceID budget = ResourceID.fromResource(balance.budget());
        // The room for which this Agent was woken in another budget may now go to the next.
        waiting.add(new WaitingRuns.Waiting(
                        budget,
                        new ResourceID(
                                demand.recipe(), demand.agent().getMetadata().getNamespace()),
                        demand.reservation(),
                        demand.agent().getMetadata().getCreationTimestamp()))
                .filter(earlier -> !earlier.equals(budget))
                .ifPresent(budgetTrigger::trigger);
        // Room may have appeared since the budget was read.
        budgetTrigger.trigger(budget);
        return "waiting for the AgentBudget " + balance.name()
                + balance.budget()
                        .fault()
                        .map(fault -> ", which is invalid: " + fault.describe())
                        .orElse(", which has no room for the run's limit of " + Text.dollars(demand.usd()) + " until "
                                + (balance.mayFitInThisPeriod(demand.usd())
                                        ? "other runs have ended"
                                        : balance.periodEnd()));
    }

    /** The room for which this Agent was woken may now go to the next. */
    private void stopWaiting(Agent agent) {
        waiting.remove(agent.getMetadata().getUid()).ifPresent(budgetTrigger::trigger);
    }
}
