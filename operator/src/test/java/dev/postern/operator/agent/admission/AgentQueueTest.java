package dev.postern.operator.agent.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.operator.MockCluster;
import dev.postern.operator.agent.Manifests;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A Station with one running Agent and a queue, on the mock server. */
class AgentQueueTest {
    private static final int QUEUED = 25;

    @AutoClose
    private final MockCluster cluster = new MockCluster().startOperator();

    private final Manifests create = new Manifests(cluster);

    @BeforeEach
    void fillTheQueue() {
        create.recipeAndStation("s", "maxConcurrentRuns: 1");
        create.agent("running", "s");
        create.burst("q", QUEUED, "s");
        assertThat(withReason(Reason.QUEUED)).hasSize(QUEUED);
        cluster.resetCounts();
    }

    private List<String> withReason(Reason reason) {
        return cluster.list(Agent.class).stream()
                .filter(agent -> agent.hasReason(reason))
                .map(agent -> agent.getMetadata().getName())
                .toList();
    }

    private List<String> started() {
        return withReason(Reason.POD_NOT_CREATED);
    }

    @Test
    void aQueuedAgentSaysWhatItWaitsFor() {
        assertThat(Manifests.message(cluster.get(Agent.class, "q7")))
                .isEqualTo("waiting for its turn on the Station s, which has reached its concurrency limit");
    }

    @Test
    void anEditThatChangesNothingForTheQueueReconcilesOnlyItsFirstAgent() {
        cluster.patch(Station.class, "s", "spec: { deadlineMinutes: 45 }");
        cluster.patch(AgentDefinition.class, "s", "spec: { prompt: Edited }");

        assertThat(cluster.reconciles("Agent/.*")).containsOnly("Agent/q0");
        assertThat(cluster.requests("PUT .*/agents/.*")).isEmpty();
    }

    @Test
    void anEditOfAnotherStationReconcilesNoneOfTheQueue() {
        create.recipeAndStation("other", "{}");

        assertThat(cluster.reconciles("Agent/.*")).isEmpty();
    }

    @Test
    void aRaisedLimitStartsTheOldestAndTouchesNoOthers() {
        cluster.patch(Station.class, "s", "spec: { maxConcurrentRuns: 4 }");

        assertThat(started()).containsExactlyInAnyOrder("running", "q0", "q1", "q2");
        assertThat(cluster.reconciles("Agent/.*")).containsOnly("Agent/q0", "Agent/q1", "Agent/q2", "Agent/q3");
    }

    @Test
    void aRemovedLimitStartsEveryAgent() {
        cluster.patch(Station.class, "s", "spec: { maxConcurrentRuns: 0 }");

        assertThat(started()).hasSize(QUEUED + 1);
    }

    @Test
    void aStationThatBecomesInvalidFailsEveryAgentOneAfterAnother() {
        cluster.patch(Station.class, "s", "spec: { template: { spec: { hostPID: true } } }");

        assertThat(withReason(Reason.UNSAFE_STATION)).hasSize(QUEUED);
        // Each is woken only when the one before it has failed, so another Station's work never waits behind them all.
        assertThat(cluster.requests("PUT .*/agents/.*").stream()
                        .map(request -> request.replaceAll(".*/agents/|/status", ""))
                        .distinct())
                .isEqualTo(IntStream.range(0, QUEUED)
                        .mapToObj(index -> "q" + index)
                        .toList());
    }

    @Test
    void aDeletedStationIsReportedByEveryAgentAndTheQueueKeepsItsOrderWhenItReturns() {
        cluster.delete(Station.class, "s");
        assertThat(withReason(Reason.STATION_NOT_FOUND)).hasSize(QUEUED);

        create.station("s", "maxConcurrentRuns: 2");

        assertThat(started()).containsExactlyInAnyOrder("running", "q0");
        assertThat(withReason(Reason.QUEUED)).hasSize(QUEUED - 1);
    }

    @Test
    void aDeletedRecipeFailsEveryAgentAfterTenMinutes() {
        cluster.advance(Duration.ofMinutes(15));
        cluster.delete(AgentDefinition.class, "s");
        assertThat(cluster.list(Agent.class)).noneMatch(Agent::hasEnded);

        cluster.advance(Duration.ofMinutes(10));

        assertThat(cluster.list(Agent.class))
                .filteredOn(agent -> agent.hasEnded() && agent.hasReason(Reason.RECIPE_NOT_FOUND))
                .hasSize(QUEUED);
    }

    @Test
    void anEndedRunStartsOnlyTheOldestAgent() {
        cluster.patch(Agent.class, "running", "spec: { cancel: true }");

        assertThat(started()).containsExactly("q0");
        assertThat(cluster.reconciles("Agent/.*")).containsOnly("Agent/running", "Agent/q0", "Agent/q1");
    }

    @Test
    void aQueuedAgentThatIsCancelledEndsWithNoJob() {
        assertThat(cluster.patch(Agent.class, "q9", "spec: { cancel: true }").reason())
                .contains(Reason.CANCELLED);

        assertThat(cluster.list(Job.class)).hasSize(1);
        assertThat(cluster.reconciles("Agent/.*")).containsOnly("Agent/q9");
    }

    @Test
    void aNewLeaderPlansOnlyTheFirstAgentOfTheQueue() {
        cluster.stopOperator();
        cluster.startOperator();

        assertThat(cluster.requests("GET .*/stations/s")).hasSizeBetween(1, 2);
        assertThat(cluster.requests("PUT .*")).isEmpty();
        cluster.delete(Agent.class, "running");
        assertThat(started()).hasSize(1);
    }

    @Test
    void switchingToReplaceLeavesOnlyTheNewestAgent() {
        cluster.patch(Station.class, "s", "spec: { concurrencyPolicy: Replace }");

        assertThat(started()).containsExactly("q" + (QUEUED - 1));
        assertThat(withReason(Reason.REPLACED)).hasSize(QUEUED);
    }
}
