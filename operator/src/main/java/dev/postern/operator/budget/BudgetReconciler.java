package dev.postern.operator.budget;

import dev.postern.client.ClusterCatalog;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.budget.BudgetSpec;
import dev.postern.crds.budget.BudgetStatus.Reservation;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.cache.InformerStore;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Settles the reservations of runs that have ended, starts each new period, and wakes the runs for which there is room. */
@ControllerConfiguration(name = "postern-budget", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public final class BudgetReconciler implements Reconciler<AgentBudget> {
    private final KubernetesClient client;
    private final BudgetLedger ledger;
    private final InformerStore<Agent> agents;
    private final InformerStore<AgentBudget> budgets;
    private final BudgetReports reports;
    private final Clock clock;
    private final Map<ResourceID, BudgetSpec> specs = new ConcurrentHashMap<>();

    /** By uid, the Agents that were deleted after their end, and perhaps before they were settled. */
    private final Map<String, Agent> deleted = new ConcurrentHashMap<>();

    public BudgetReconciler(
            KubernetesClient client, BudgetLedger ledger, Caches caches, MeterRegistry meters, Clock clock) {
        this.client = client;
        this.ledger = ledger;
        this.agents = caches.agents();
        this.budgets = caches.budgets();
        this.reports = new BudgetReports(client, meters, clock);
        this.clock = clock;
        agents.listen(this::agentChanged);
        budgets.listen(this::budgetChanged);
    }

    private void agentChanged(Agent agent, boolean exists) {
        if (!exists || agent.hasEnded()) {
            String uid = agent.getMetadata().getUid();
            List<AgentBudget> holders = budgets.inNamespace(agent.getMetadata().getNamespace())
                    .filter(budget -> holds(budget, uid))
                    .toList();
            if (!exists && agent.hasEnded() && !holders.isEmpty()) {
                deleted.put(uid, agent);
            }
            holders.forEach(budget -> ledger.budgetTrigger().trigger(ResourceID.fromResource(budget)));
        }
    }

    /** Another selector or limit can change the answer for every Agent that waits. */
    private void budgetChanged(AgentBudget budget, boolean exists) {
        ResourceID id = ResourceID.fromResource(budget);
        BudgetSpec before = exists ? specs.put(id, budget.getSpec()) : specs.remove(id);
        if (!exists || !budget.getSpec().equals(before)) {
            ledger.wakeAll(run -> run.budget().equals(id));
        }
        if (!exists) {
            reports.forget(budget);
        }
        deleted.keySet().removeIf(uid -> budgets.values().noneMatch(other -> holds(other, uid)));
    }

    private static boolean holds(AgentBudget budget, String uid) {
        return budget.getStatus() != null
                && budget.getStatus().reservations().stream()
                        .anyMatch(reservation -> reservation.uid().equals(uid));
    }

    @Override
    public UpdateControl<AgentBudget> reconcile(AgentBudget budget, Context<AgentBudget> context) {
        Map<String, Double> costs = new HashMap<>();
        for (Reservation reservation : Balance.of(budget, clock.instant()).reservations()) {
            finalCost(budget.getMetadata().getNamespace(), reservation)
                    .ifPresent(cost -> costs.put(reservation.uid(), cost));
        }
        Optional<Balance> stored = ledger.change(budget, before -> {
            Balance after = before;
            for (Map.Entry<String, Double> cost : costs.entrySet()) {
                after = after.settled(cost.getKey(), cost.getValue());
            }
            return after;
        });
        if (stored.isEmpty()) {
            return UpdateControl.noUpdate();
        }
        reports.update(stored.get(), ledger.level(stored.get()));
        ledger.wakeFitting(stored.get());
        return UpdateControl.<AgentBudget>noUpdate()
                .rescheduleAfter(Duration.between(clock.instant(), stored.get().periodEnd())
                        .plusSeconds(1));
    }

    /** Returns empty while the run is in progress. The API server is asked before an Agent is taken to be deleted. */
    private OptionalDouble finalCost(String namespace, Reservation reservation) {
        Predicate<Agent> isSame = agent -> agent.getMetadata().getUid().equals(reservation.uid());
        Agent agent = agents.find(namespace, reservation.agent())
                .filter(isSame)
                .or(() -> Optional.ofNullable(deleted.get(reservation.uid())))
                .or(() -> new ClusterCatalog(client, namespace)
                        .agent(reservation.agent())
                        .filter(isSame))
                .orElse(null);
        if (agent == null) {
            return OptionalDouble.of(reservation.usd());
        }
        if (!agent.hasEnded()) {
            return OptionalDouble.empty();
        }
        AgentStatus status = agent.getStatus();
        return OptionalDouble.of(
                status.usageIncomplete() ? Math.max(status.costUsd(), reservation.usd()) : status.costUsd());
    }

    @Override
    public List<EventSource<?, AgentBudget>> prepareEventSources(EventSourceContext<AgentBudget> context) {
        return List.of(ledger.budgetTrigger());
    }
}
