package dev.postern.operator.agent.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.client.OperatorConfig;
import dev.postern.crds.agent.Agent;
import dev.postern.kit.Yaml;
import dev.postern.operator.agent.Agents;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryIndexTest {
    private final HistoryIndex index = new HistoryIndex(new OperatorConfig.Retention(true, 60, 4320));

    private static Agent agent(String name, String phase, long minutesAgo, String patch) {
        JsonNode ended = Yaml.parse("status: { phase: %s, completedAt: '%s' }"
                .formatted(phase, Agents.START.minus(Duration.ofMinutes(minutesAgo))));
        return Agents.named(name, 0, Yaml.patched(ended, Yaml.parse(patch)).toString());
    }

    private void add(String name, String phase, long minutesAgo, String patch) {
        index.agentChanged(agent(name, phase, minutesAgo, patch), true);
    }

    private List<String> expired(int limit) {
        return index.expired(_ -> limit, Agents.START).stream()
                .map(agent -> agent.getMetadata().getName())
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Succeeded | 60   | false | {}
            Succeeded | 61   | true  | {}
            Failed    | 4320 | false | {}
            Failed    | 4321 | true  | {}
            Running   | 9999 | false | {}
            Succeeded | 4320 | false | status: { delivery: { undelivered: { kept: true } } }
            Succeeded | 9999 | false | metadata: { annotations: { argocd.argoproj.io/tracking-id: x } }
            Succeeded | 9999 | false | metadata: { labels: { app.kubernetes.io/instance: x } }
            Succeeded | 9999 | false | metadata: { labels: { kustomize.toolkit.fluxcd.io/name: x } }
            Succeeded | 9999 | false | metadata: { labels: { app.kubernetes.io/managed-by: Helm } }
            Succeeded | 9999 | false | metadata: { managedFields: [{ manager: argocd-controller }] }
            Succeeded | 9999 | true  | metadata: { managedFields: [{ manager: kubectl-create }] }
            """)
    void keepsWhatIsRecentOrWouldBeAppliedAgain(String phase, long minutesAgo, boolean expires, String patch) {
        add("run", phase, minutesAgo, patch);

        assertThat(expired(0)).hasSize(expires ? 1 : 0);
    }

    @Test
    void anAgentThatMustBeKeptStillCountsTowardsTheLimit() {
        add("managed", "Succeeded", 100, "metadata: { labels: { app.kubernetes.io/instance: x } }");
        add("kept", "Succeeded", 300, "status: { delivery: { undelivered: { kept: true } } }");
        add("plain", "Succeeded", 200, "{}");

        assertThat(expired(1)).containsExactly("plain");
        assertThat(expired(2)).isEmpty();
    }

    @Test
    void keepsAnAgentOnlyWhileItsWorkIsBeingRedelivered() {
        add("run", "Failed", 9999, "{}");
        add("again", "Running", 0, "spec: { redeliver: run }");
        assertThat(expired(0)).isEmpty();

        add("again", "Succeeded", 0, "spec: { redeliver: run }");

        assertThat(expired(0)).containsExactly("run");
    }

    @Test
    void aChangeAndACleanupLookAtFewOfManyAgents() {
        AtomicInteger reads = new AtomicInteger();
        for (int count = 0; count < 2000; count++) {
            index.agentChanged(Agents.countingReads(agent("a" + count, "Failed", 5, "{}"), reads), true);
        }
        reads.set(0);

        add("a1000", "Failed", 9999, "{}");

        assertThat(expired(3)).containsExactly("a1000");
        assertThat(reads.get()).isBetween(1, 200);
    }
}
