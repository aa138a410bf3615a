package dev.postern.operator.budget;

import dev.postern.crds.Reason;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.operator.reconcile.KubernetesEvents;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The metrics of each budget, and its Events at 80% and at 100%. */
final class BudgetReports {
    private final KubernetesClient client;
    private final MeterRegistry meters;
    private final Clock clock;
    private final Map<ResourceID, Reported> byBudget = new ConcurrentHashMap<>();

    private static final class Reported {
        final List<Meter> gauges = new ArrayList<>();
        volatile Balance balance;
        volatile Reason level = Reason.WITHIN_BUDGET;

        Reported(Balance balance) {
            this.balance = balance;
        }
    }

    BudgetReports(KubernetesClient client, MeterRegistry meters, Clock clock) {
        this.client = client;
        this.meters = meters;
        this.clock = clock;
    }

    /** Each level gives one Event for each period and limit, even if the leader changes. */
    void update(Balance balance, Reason level) {
        Reported reported = byBudget.computeIfAbsent(ResourceID.fromResource(balance.budget()), _ -> register(balance));
        if (level != reported.level && level != Reason.WITHIN_BUDGET) {
            KubernetesEvents.record(
                    client,
                    KubernetesEvents.about(
                            balance.budget(),
                            level + " " + balance.periodEnd() + " " + balance.limit(),
                            "Warning",
                            level,
                            balance.describe(level),
                            clock.instant()));
        }
        reported.balance = balance;
        reported.level = level;
    }

    void forget(AgentBudget budget) {
        Optional.ofNullable(byBudget.remove(ResourceID.fromResource(budget)))
                .ifPresent(reported -> reported.gauges.forEach(meters::remove));
    }

    private Reported register(Balance balance) {
        Reported reported = new Reported(balance);
        add(
                reported,
                Gauge.builder("postern.budget.limit.usd", () -> reported.balance.limit())
                        .description("A budget's maxCostUsd"));
        add(
                reported,
                Gauge.builder("postern.budget.spent.usd", () -> reported.balance.spent())
                        .description("What a budget has spent in this period"));
        add(
                reported,
                Gauge.builder("postern.budget.reserved.usd", () -> reported.balance.reserved())
                        .description("What a budget's runs in progress may cost"));
        Map.of("80", Set.of(Reason.BUDGET_NEARLY_USED, Reason.BUDGET_USED_UP), "100", Set.of(Reason.BUDGET_USED_UP))
                .forEach((percent, levels) -> add(
                        reported,
                        Gauge.builder("postern.budget.reached", () -> levels.contains(reported.level) ? 1 : 0)
                                .description("Whether a budget has reached this share of its limit")
                                .tag("percent", percent)));
        return reported;
    }

    private void add(Reported reported, Gauge.Builder<?> gauge) {
        reported.gauges.add(gauge.tags(
                        "run_namespace",
                        reported.balance.budget().getMetadata().getNamespace(),
                        "budget",
                        reported.balance.name())
                .register(meters));
    }
}
