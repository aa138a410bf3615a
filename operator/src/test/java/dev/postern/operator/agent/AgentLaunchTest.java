package dev.postern.operator.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentDefinition;
import dev.postern.crds.AgentSpawner;
import dev.postern.crds.Reason;
import dev.postern.crds.Station;
import dev.postern.operator.MockCluster;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** From an Agent to its Job, on the mock server. */
class AgentLaunchTest {
    @AutoClose
    private final MockCluster cluster = new MockCluster("networkPolicy: { podSelector: {} }").startOperator();

    @Test
    void anAgentGetsOnePlanAndOneJob() {
        cluster.create(AgentDefinition.class, "s", "spec: { prompt: Fix it. }");
        cluster.create(
                Station.class, "s", "spec: { agentDefRef: s, template: { spec: { containers: [{ name: agent }] } } }");

        Agent agent = cluster.create(Agent.class, "run", "spec: { stationRef: s }");

        assertThat(agent.getStatus().jobName()).isEqualTo("agent-job-run");
        assertThat(cluster.list(Secret.class)).hasSize(1);
        assertThat(cluster.requests("POST .*/jobs")).hasSize(1);
    }

    @Test
    void anAgentWaitsTenMinutesForItsStation() {
        assertThat(cluster.create(Agent.class, "run", "spec: { stationRef: s }").reason())
                .contains(Reason.STATION_NOT_FOUND);

        cluster.advance(Duration.ofMinutes(9));
        assertThat(cluster.get(Agent.class, "run").hasEnded()).isFalse();
        cluster.advance(Duration.ofMinutes(1));
        assertThat(cluster.get(Agent.class, "run").hasEnded()).isTrue();
    }

    @Test
    void aSpawnerCanBeDeleted() {
        assertThat(cluster.create(AgentSpawner.class, "s", "spec: { stationRef: s, schedule: '0 0 1 1 *' }")
                        .getStatus()
                        .conditions())
                .isNotEmpty();
        cluster.delete(AgentSpawner.class, "s");
        assertThat(cluster.list(AgentSpawner.class)).isEmpty();
    }
}
