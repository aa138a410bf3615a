package dev.postern.e2e.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.budget.BudgetStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Exclusive;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** It kills the operator, so no other test may run at the same time. The pods fit no node, so each run holds its reservation. */
@Exclusive
class BudgetIT {
    private static final int AGENTS = 200;
    private static final int FITTING = 50;

    @Test
    void twoHundredAgentsAtOnceNeverReserveMoreThanTheBudgetThroughAFailover() {
        Scenario scenario = Scenario.withoutRepo()
                .patchRecipe("budget: { maxCostUsd: 2 }")
                .patchPod("{ nodeSelector: { absent: node } }");
        scenario.createRecipeAndStation();
        Cluster.sh("kubectl label agentdefinition %1$s team=%1$s".formatted(scenario.name));
        Cluster.create(
                "AgentBudget",
                scenario.name,
                Yaml.parse("{ selector: { matchLabels: { team: %s } }, maxCostUsd: 101 }".formatted(scenario.name)));
        Cluster.sh("kubectl wait --for condition=Ready agentbudget/" + scenario.name);
        DoubleAccumulator peak = new DoubleAccumulator(Math::max, 0);
        Pod leader = Cluster.leader();
        try (SharedIndexInformer<AgentBudget> watch = Cluster.CLIENT
                .resources(AgentBudget.class)
                .withName(scenario.name)
                .inform()) {
            watch.addEventHandler(new ResourceEventHandler<>() {
                @Override
                public void onAdd(AgentBudget budget) {}

                @Override
                public void onUpdate(AgentBudget before, AgentBudget budget) {
                    peak.accumulate(
                            budget.getStatus().spentUsd() + budget.getStatus().reservedUsd());
                }

                @Override
                public void onDelete(AgentBudget budget, boolean unknown) {}
            });
            CompletableFuture<Void> created = CompletableFuture.runAsync(() -> IntStream.range(0, AGENTS)
                    .parallel()
                    .forEach(number -> scenario.createAgent("%03d".formatted(number))));
            await().pollInterval(Duration.ofMillis(5))
                    .atMost(AgentRun.SHORT_TIMEOUT)
                    .until(() -> peak.get() > 0);
            Cluster.kill(leader);
            created.join();
            List<String> running = awaitRunning(scenario, FITTING, AGENTS - FITTING);

            // A cancelled run that never started cost nothing, and a deleted one counts at its whole limit.
            running.subList(0, 3).forEach(name -> new AgentRun(name).cancel());
            Cluster.sh("kubectl delete agent " + running.getLast());
            awaitRunning(scenario, FITTING - 1, AGENTS - FITTING - 3);
            assertThat(status(scenario).spentUsd()).isEqualTo(2);
            assertThat(peak.get()).isEqualTo(100);
        } finally {
            agents(scenario).stream()
                    .sorted(Comparator.comparing(Agent::hasStarted))
                    .forEach(agent -> Cluster.CLIENT.resource(agent).delete());
            Cluster.sh("kubectl delete agentbudget %s; kubectl rollout status deployment postern"
                    .formatted(scenario.name));
        }
    }

    /** Returns the names of the runs that have a Job, which must be those that the budget lists. */
    private static List<String> awaitRunning(Scenario scenario, int running, int waiting) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> {
                    List<Agent> agents = agents(scenario);
                    assertThat(agents)
                            .filteredOn(agent -> agent.hasReason(Reason.WAITING_FOR_BUDGET))
                            .hasSize(waiting);
                    assertThat(agents.stream()
                                    .filter(agent -> agent.hasStarted() && !agent.hasEnded())
                                    .map(agent -> agent.getMetadata().getName()))
                            .hasSize(running)
                            .containsExactlyInAnyOrderElementsOf(reserved(scenario));
                });
        return reserved(scenario);
    }

    private static List<String> reserved(Scenario scenario) {
        return status(scenario).reservations().stream()
                .map(BudgetStatus.Reservation::agent)
                .toList();
    }

    private static BudgetStatus status(Scenario scenario) {
        return Cluster.CLIENT
                .resources(AgentBudget.class)
                .withName(scenario.name)
                .require()
                .getStatus();
    }

    private static List<Agent> agents(Scenario scenario) {
        return Cluster.CLIENT.resources(Agent.class).list().getItems().stream()
                .filter(agent -> agent.getSpec().stationRef().equals(scenario.name))
                .toList();
    }
}
