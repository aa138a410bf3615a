package dev.postern.operator.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.operator.MockCluster;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HeldRunTest {

    private static final String COMMIT = "1".repeat(40);

    @AutoClose
    private final MockCluster cluster = new MockCluster().startOperator();

    private final Manifests create = new Manifests(cluster);

    @BeforeEach
    void startARun() {
        create.recipeAndStation("s", "{ successfulRunsHistoryLimit: 0, failedRunsHistoryLimit: 0 }");
        create.agent("fix", "s", "hold: true");
    }

    private Agent afterHistory() {
        cluster.advance(Duration.ofDays(30));
        cluster.deleteExpiredAgents();
        return cluster.get(Agent.class, "fix");
    }

    @Test
    void historyKeepsTheAgentUntilARedeliveryHasSucceeded() {
        Agent held = MockPod.runToEnd(cluster, "fix", MockPod.held(COMMIT));

        assertThat(held.reason()).contains(Reason.WORK_HELD);
        assertThat(held.getStatus().phase()).isEqualTo(AgentStatus.Phase.SUCCEEDED);
        assertThat(held.getStatus().delivery())
                .extracting(
                        DeliveryStatus::status,
                        DeliveryStatus::commit,
                        delivery -> delivery.undelivered().commit())
                .containsExactly("held", null, COMMIT);

        create.agent("refused", "s", "redeliver: fix");
        MockPod.runToEnd(cluster, "refused", Event.Delivery.failed(Event.Delivery.Cause.REFUSED, "no"));
        assertThat(afterHistory()).isNotNull();

        create.agent("published", "s", "redeliver: fix");
        MockPod.runToEnd(
                cluster,
                "published",
                Event.Delivery.opened("https://forge.invalid/1", new ChangeSummary("b", COMMIT, 1, 1, 1)));
        assertThat(afterHistory()).isNull();
    }

    @Test
    void aRunWhoseWorkCannotBeStoredFails() {
        cluster.reject("POST .*/secrets", 403, "the quota of Secrets is used up");
        cluster.advance(Duration.ofMinutes(5));

        Agent ended = MockPod.runToEnd(cluster, "fix", MockPod.held(COMMIT));

        assertThat(ended.reason()).contains(Reason.DELIVERY_FAILED);
        assertThat(Manifests.message(ended)).contains("could not be held", "not kept");
        assertThat(ended.awaitsApproval()).isFalse();
    }

    @Test
    void holdNeedsDeliveryAndCannotBeCombinedWithARedelivery() {
        MockPod.runToEnd(cluster, "fix", MockPod.held(COMMIT));
        create.recipe("plain", "delivery: null");
        create.station("plain", "{}");

        assertThat(create.agent("again", "s", "{ redeliver: fix, hold: true }")
                        .getStatus()
                        .failureReason())
                .contains("cannot hold it");
        assertThat(create.agent("plain", "plain", "hold: true").getStatus().failureReason())
                .contains("hold needs a recipe with delivery");
    }
}
