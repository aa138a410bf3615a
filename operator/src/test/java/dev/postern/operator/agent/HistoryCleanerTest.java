package dev.postern.operator.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.client.OperatorConfig;
import dev.postern.crds.Agent;
import dev.postern.crds.Station;
import dev.postern.kit.Yaml;
import dev.postern.operator.cache.CachedFields;
import dev.postern.operator.cache.InformerStore;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryCleanerTest {
    private final InformerStore<Agent> agents = new InformerStore<>(CachedFields::agent);
    private final InformerStore<Station> stations = new InformerStore<>(UnaryOperator.identity());

    private void add(String name, String phase, long minutesAgo, String patch) {
        JsonNode ended = Yaml.parse("status: { phase: %s, completedAt: '%s' }"
                .formatted(phase, Agents.START.minus(Duration.ofMinutes(minutesAgo))));
        agents.put(
                "ns/" + name,
                Agents.named(name, 0, Yaml.patched(ended, Yaml.parse(patch)).toString()));
    }

    private List<String> expired(String limits) {
        Station station = new Station();
        station.setSpec(Agents.station(limits));
        stations.put("ns/s", station);
        OperatorConfig config =
                OperatorConfig.parse("history: { enabled: true, succeededMinutes: 60, failedMinutes: 4320 }");
        return new HistoryCleaner(null, config, agents, stations, Clock.fixed(Agents.START, ZoneOffset.UTC))
                .expired().stream().map(agent -> agent.getMetadata().getName()).toList();
    }

    @Test
    void keepsTheNewestOfEachOutcome() {
        for (int day = 5; day <= 9; day++) {
            add("good" + day, "Succeeded", day * 1440L, "{}");
            add("bad" + day, "Failed", day * 1440L, "{}");
        }

        assertThat(expired("failedRunsHistoryLimit: 4")).containsExactlyInAnyOrder("good8", "good9", "bad9");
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
    void sparesWhatIsRecentOrWouldBeAppliedAgain(String phase, long minutesAgo, boolean removed, String patch) {
        add("run", phase, minutesAgo, patch);

        assertThat(expired("{ successfulRunsHistoryLimit: 0, failedRunsHistoryLimit: 0 }"))
                .hasSize(removed ? 1 : 0);
    }

    @Test
    void sparesTheWorkThatIsBeingRedelivered() {
        add("run", "Failed", 9999, "{}");
        add("again", "Running", 0, "spec: { redeliver: run }");

        assertThat(expired("failedRunsHistoryLimit: 0")).isEmpty();
    }
}
