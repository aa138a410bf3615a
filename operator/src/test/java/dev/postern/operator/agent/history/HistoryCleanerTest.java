package dev.postern.operator.agent.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.station.Station;
import dev.postern.kit.Yaml;
import dev.postern.operator.MockCluster;
import dev.postern.operator.agent.Manifests;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The history limits, on the mock server. Each Agent is cancelled at once, and so has failed. */
class HistoryCleanerTest {
    private static final Duration PAST_RETENTION = Duration.ofDays(4);

    @AutoClose
    private final MockCluster cluster = new MockCluster().startOperator();

    private final Manifests create = new Manifests(cluster);

    private void endAgents(String prefix, int count, String phase) {
        for (int index = 0; index < count; index++) {
            create.agent(prefix + index, "s", "cancel: true");
            cluster.patch(Agent.class, prefix + index, "status: { phase: " + phase + " }");
            cluster.advance(Duration.ofMinutes(1));
        }
    }

    private List<String> remainingAfter(Duration time) {
        cluster.advance(time);
        cluster.deleteExpiredAgents();
        return cluster.list(Agent.class).stream()
                .map(agent -> agent.getMetadata().getName())
                .sorted()
                .toList();
    }

    @Test
    void keepsTheNewestOfEachOutcomeAndFollowsAnEditOfTheLimits() {
        create.station("s", "failedRunsHistoryLimit: 4");
        endAgents("bad", 5, "Failed");
        endAgents("good", 5, "Succeeded");

        assertThat(remainingAfter(Duration.ZERO)).hasSize(10);
        assertThat(remainingAfter(PAST_RETENTION))
                .containsExactly("bad1", "bad2", "bad3", "bad4", "good2", "good3", "good4");
        cluster.patch(Station.class, "s", "spec: { failedRunsHistoryLimit: 1, successfulRunsHistoryLimit: 0 }");
        assertThat(remainingAfter(Duration.ZERO)).containsExactly("bad4");
    }

    @Test
    void theAgentsOfADeletedStationGetTheDefaultLimit() {
        endAgents("bad", 5, "Failed");

        assertThat(remainingAfter(PAST_RETENTION)).containsExactly("bad2", "bad3", "bad4");
    }

    @Test
    void anAgentThatCannotBeDeletedDoesNotKeepTheOthers() {
        create.station("s", "failedRunsHistoryLimit: 0");
        endAgents("bad", 3, "Failed");
        cluster.reject("DELETE .*/agents/bad0", 403, "protected by a policy");

        assertThat(remainingAfter(PAST_RETENTION)).containsExactly("bad0");
    }

    @Test
    void keepsTheAgentsThatASpawnerStillClaims() {
        create.station("s", "failedRunsHistoryLimit: 0");
        endAgents("bad", 2, "Failed");
        cluster.respond("GET .*/namespaces/.*/agentspawners", Yaml.parse("""
                        items:
                          - metadata: { name: s }
                            spec: { stationRef: s }
                            status:
                              issues: [{ number: 1, step: Working, firstAgent: bad0, workingLabel: w, labelledAt: '2026-01-01T00:00:00Z' }]
                        """).toString());

        assertThat(remainingAfter(PAST_RETENTION)).containsExactly("bad0");
    }
}
