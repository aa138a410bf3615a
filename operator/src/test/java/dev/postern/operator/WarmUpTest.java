package dev.postern.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.Agent;
import dev.postern.planner.problem.Rejection;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    @AutoClose
    private final MockCluster cluster = new MockCluster();

    /** In production a refusal would only be logged, and the warm-up would silently stop working. */
    @Test
    void theMadeUpAgentGetsAsFarAsItsPod() throws Rejection {
        Agent agent = new WarmUp(cluster.client(), cluster.config()).rehearseLaunch();

        assertThat(agent.fault()).isEmpty();
        assertThat(agent.getStatus().podName()).isNotNull();
        assertThat(agent.getStatus().destination()).isNotNull();
    }
}
