package dev.postern.operator.spawner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.crds.Api;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.operator.MockCluster;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BadSpawnerStatusTest {
    @AutoClose
    private final MockCluster cluster = new MockCluster().startOperator();

    private void awaitReady(String expected) {
        cluster.eventually(() -> {
            cluster.advance(Duration.ofSeconds(5));
            assertThat(cluster.get(AgentSpawner.class, "s").getStatus().conditions())
                    .map(ready -> ready.getStatus() + " " + ready.getReason() + " " + ready.getMessage())
                    .first(org.assertj.core.api.InstanceOfAssertFactories.STRING)
                    .startsWith(expected);
        });
    }

    @Test
    void theBadFieldIsNamedAndKeptUntilItIsCorrected() {
        cluster.create(AgentSpawner.class, "s", "spec: { stationRef: none, schedule: '0 0 1 1 *', suspend: true }");
        awaitReady("True Suspended");

        cluster.patch(AgentSpawner.class, "s", "status: { issues: [{ number: 7 }] }");
        // Only a change of the spec is sure to cause a reconcile.
        cluster.patch(AgentSpawner.class, "s", "spec: { schedule: '0 0 2 1 *' }");
        awaitReady("False InvalidField status.issues[0].step: is required");
        String stored = cluster.client()
                .raw("/apis/%s/%s/namespaces/%s/agentspawners/s"
                        .formatted(Api.GROUP, Api.VERSION, MockCluster.NAMESPACE));
        assertThat(Json.parseTree(stored).at("/status/issues/0/number").asInt()).isEqualTo(7);

        cluster.patch(AgentSpawner.class, "s", "status: { issues: [] }");
        awaitReady("True Suspended");
        cluster.delete(AgentSpawner.class, "s");
        cluster.eventually(() -> assertThat(cluster.list(AgentSpawner.class)).isEmpty());
    }
}
