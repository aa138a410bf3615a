package dev.postern.operator.budget;

import static dev.postern.operator.agent.MockPod.exited;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.budget.BudgetStatus;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.operator.MockCluster;
import dev.postern.operator.agent.Manifests;
import dev.postern.operator.agent.MockPod;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Budgets on the mock server, whose clock starts on Thursday, 1 January. Each run has a limit of $4. */
class BudgetTest {
    @AutoClose
    private final MockCluster cluster = new MockCluster().startOperator();

    private final Manifests create = new Manifests(cluster);

    @BeforeEach
    void createRecipe() {
        create.recipe("s", "budget: { maxCostUsd: 4 }");
        create.station("s", "{}");
    }

    private void createBudget(String name, String fields) {
        cluster.create(AgentBudget.class, name, "spec: { " + fields + " }");
    }

    private BudgetStatus status(String budget) {
        return cluster.get(AgentBudget.class, budget).getStatus();
    }

    private Agent agent(String name) {
        return cluster.get(Agent.class, name);
    }

    private List<String> running() {
        return cluster.list(Agent.class).stream()
                .filter(agent -> agent.hasStarted() && !agent.hasEnded())
                .map(agent -> agent.getMetadata().getName())
                .toList();
    }

    private static String usage(double costUsd) {
        return Json.write(new Event.Usage(1, 1, 0, 0, 0, costUsd, List.of()));
    }

    private void end(String agent, double costUsd) {
        end(agent, exited(0, usage(costUsd)), "");
    }

    private void end(String agent, String gateway, String gatewayLog) {
        MockPod.create(cluster, agent, agent).setLog("gateway", gatewayLog);
        cluster.patch(Pod.class, agent, """
          spec: { nodeName: a }
          status: { containerStatuses: [{ name: agent, state: %s }, { name: courier, state: %s }, { name: gateway, state: %s }] }
          """.formatted(
                        exited(0, ""), exited(0, Json.write(Event.Delivery.noNewCommits())), gateway));
        cluster.eventually(() -> assertThat(agent(agent).hasEnded()).isTrue());
    }

    @Test
    void aRunReservesItsLimitSettlesToItsCostAndMakesRoomForTheOldest() {
        createBudget("team", "maxCostUsd: 10");
        Stream.of("a", "b", "c", "d").forEach(name -> create.agent(name, "s"));

        assertThat(running()).containsExactlyInAnyOrder("a", "b");
        assertThat(status("team").reservedUsd()).isEqualTo(8);
        assertThat(agent("c").getStatus().phase()).isEqualTo(AgentStatus.Phase.PENDING);
        assertThat(Manifests.message(agent("c")))
                .isEqualTo(
                        "waiting for the AgentBudget team, which has no room for the run's limit of $4.00 until other runs have ended");

        cluster.resetCounts();
        end("a", 1.5);

        assertThat(running()).containsExactlyInAnyOrder("b", "c");
        assertThat(status("team").spentUsd()).isEqualTo(1.5);
        assertThat(cluster.reconciles("Agent/d")).isEmpty();
    }

    @Test
    void theTotalSurvivesDeletedAgentsAndARestartAndStartsAgainWithThePeriod() {
        createBudget("team", "maxCostUsd: 5, period: Week");
        create.agent("a", "s");
        create.agent("b", "s");
        end("a", 4);
        cluster.delete(Agent.class, "a");
        cluster.stopOperator();
        cluster.startOperator();

        assertThat(Manifests.message(agent("b"))).endsWith("until 2026-01-05T00:00:00Z");
        assertThat(status("team").periodStart()).isEqualTo("2025-12-29T00:00:00Z");
        assertThat(status("team").conditions().getFirst().getReason()).isEqualTo("BudgetUsedUp");

        cluster.advance(Duration.ofDays(4).plusSeconds(1));

        assertThat(running()).containsExactly("b");
        assertThat(status("team").spentUsd()).isZero();

        cluster.patch(AgentBudget.class, "team", "spec: { period: Month }");

        assertThat(status("team").spentUsd()).isEqualTo(4);
    }

    @Test
    void aRunThatIsDeletedOrLosesItsCountCostsItsWholeReservation() {
        createBudget("team", "maxCostUsd: 100");
        Stream.of("deleted", "killed", "vanished", "unseen", "unstarted").forEach(name -> create.agent(name, "s"));
        cluster.delete(Agent.class, "deleted");
        end("killed", exited(137, ""), usage(1));
        MockPod.create(cluster, "vanished", "pod");
        cluster.patch(Agent.class, "unstarted", "spec: { cancel: true }");
        cluster.stopOperator();
        cluster.client().pods().withName("pod").delete();
        cluster.client().resources(Agent.class).withName("unseen").delete();
        cluster.startOperator();

        cluster.eventually(() -> assertThat(status("team").reservations()).isEmpty());
        assertThat(status("team").spentUsd()).isEqualTo(16);
        assertThat(agent("killed").getStatus().usageIncomplete()).isTrue();
    }

    @Test
    void aRunNeedsRoomInEachBudgetThatSelectsItsRecipeWhateverItsOwnLabelsSay() {
        cluster.patch(AgentDefinition.class, "s", "metadata: { labels: { team: a } }");
        createBudget("all", "maxCostUsd: 100");
        createBudget("of-a", "maxCostUsd: 4, selector: { matchLabels: { team: a } }");
        createBudget(
                "others",
                "maxCostUsd: 0, selector: { matchExpressions: [{ key: team, operator: NotIn, values: [a] }] }");
        create.agent("first", "s");
        cluster.create(Agent.class, "second", "{ metadata: { labels: { team: b } }, spec: { stationRef: s } }");

        assertThat(Manifests.message(agent("second"))).contains("AgentBudget of-a");
        assertThat(status("all").reservedUsd()).isEqualTo(4);

        cluster.delete(AgentBudget.class, "others");
        cluster.patch(AgentDefinition.class, "s", "metadata: { labels: { team: b } }");
        end("first", 3);

        assertThat(running()).containsExactly("second");
        assertThat(status("of-a").spentUsd()).isEqualTo(3);
    }

    @Test
    void aRunThatWaitsForABudgetLeavesItsStationToOthersAndStartsWhenTheBudgetIsRaised() {
        createBudget("team", "maxCostUsd: 4");
        cluster.patch(Station.class, "s", "spec: { maxConcurrentRuns: 2 }");
        create.agent("a", "s");
        create.agent("b", "s");

        create.agent("c", "s");
        assertThat(agent("c").hasReason(Reason.WAITING_FOR_BUDGET)).isTrue();

        cluster.patch(AgentBudget.class, "team", "spec: { maxCostUsd: 20 }");

        assertThat(running()).hasSize(2);
        assertThat(status("team").reservedUsd()).isEqualTo(8);
    }

    @Test
    void aRunWhoseJobIsRefusedHoldsNoReservation() {
        createBudget("team", "maxCostUsd: 4");
        cluster.reject("POST .*/jobs", 403, "denied");
        create.agent("a", "s");

        assertThat(agent("a").hasReason(Reason.JOB_NOT_CREATED)).isTrue();
        assertThat(status("team").reservations()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
         {}                                                                                   | BudgetTooSmall | may cost $20.00
         { resources: { env: [{ name: CLAUDE_CODE_USE_BEDROCK, value: '1' }] }, network: { allow: ['*'] } } | UnmeasuredCost | bypasses the gateway
         { model: exec, tool_config: { command: [a] }, resources: { secrets: [{ name: OPENAI_API_KEY, ref: K }] } } | UnmeasuredCost | OPENAI_API_KEY
         { model: exec, tool_config: { command: [a] } }                                       | PodNotCreated  | pod
         """)
    void aRunThatCanNeverFitOrCannotBeMeasuredFailsAtOnceUnlessItCallsNoModel(
            String recipe, String reason, String message) {
        createBudget("team", "maxCostUsd: 10");
        create.recipe("other", recipe);
        create.station("other", "{}");
        Agent agent = create.agent("a", "other");

        assertThat(agent.reason()).map(Reason::value).hasValue(reason);
        assertThat(Manifests.message(agent)).contains(message);
        assertThat(status("team").reservedUsd()).isZero();
    }

    @Test
    void aRecipeThatHandsTheModelsKeyToTheAgentIsRefusedThoughItSetsNoBudget() {
        createBudget("team", "maxCostUsd: 100");
        create.recipe("other", "resources: { secrets: [{ name: MY_KEY, ref: ANTHROPIC_API_KEY }] }");
        create.station("other", "{}");

        assertThat(create.agent("a", "other").hasReason(Reason.UNMEASURED_COST)).isTrue();
    }

    @Test
    void eightyAndAHundredPercentEachGiveOneEventAndAMetric() {
        createBudget("team", "maxCostUsd: 10");
        List<Double> reached = new ArrayList<>();
        for (double cost : List.of(4.0, 4.1, 2.0)) {
            if (cost == 2) {
                cluster.patch(AgentDefinition.class, "s", "spec: { budget: { maxCostUsd: 1.9 } }");
            }
            String name = "a" + reached.size();
            create.agent(name, "s");
            end(name, cost);
            reached.add(cluster.meters().get("postern.budget.reached").gauges().stream()
                    .mapToDouble(Gauge::value)
                    .sum());
        }
        cluster.stopOperator();
        cluster.startOperator();

        assertThat(reached).containsExactly(0.0, 1.0, 2.0);
        assertThat(cluster.list(io.fabric8.kubernetes.api.model.Event.class))
                .filteredOn(event -> event.getInvolvedObject().getKind().equals("AgentBudget"))
                .extracting(event -> event.getReason())
                .containsExactlyInAnyOrder("BudgetNearlyUsed", "BudgetUsedUp");
    }

    @Test
    void aRunThatIsWokenButMustWaitForAnotherBudgetPassesTheRoomOn() {
        cluster.patch(AgentDefinition.class, "s", "metadata: { labels: { team: a } }");
        create.recipe("other", "budget: { maxCostUsd: 4 }");
        create.station("other", "{}");
        createBudget("all", "maxCostUsd: 11");
        createBudget("of-a", "maxCostUsd: 8, selector: { matchLabels: { team: a } }");
        create.agent("a", "s");
        create.agent("b", "other");
        create.agent("c", "s");
        create.agent("d", "other");
        cluster.patch(AgentBudget.class, "of-a", "spec: { maxCostUsd: 4 }");

        end("b", 0);

        assertThat(running()).containsExactlyInAnyOrder("a", "d");
        assertThat(Manifests.message(agent("c"))).contains("AgentBudget of-a");
    }

    /** The names of hosts, which the agent chooses, can make the message too long for the kubelet. */
    @Test
    void aCostThatWasCutFromTheGatewaysTerminationMessageIsReadFromItsLog() {
        createBudget("team", "maxCostUsd: 10");
        create.agent("a", "s");

        end("a", exited(0, Json.write(Event.Network.NONE) + "\n" + usage(3).substring(0, 30)), usage(3));

        assertThat(status("team").spentUsd()).isEqualTo(3);
    }
}
