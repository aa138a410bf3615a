package dev.postern.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.text.Json;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.cache.WatchAudit;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.time.Duration;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The operator's metrics, logs and watches, and the garbage collection of a deleted Agent's objects. */
class OperatorIT {
    @Test
    void aRunShowsInMetricsAndLogsAndItsObjectsGoWithItsHistory() {
        Scenario scenario = Scenario.withScriptAgent("mkdir .github; touch .github/x; git add -A; git commit -qm x")
                .patchStation("failedRunsHistoryLimit: 0");
        AgentRun run = scenario.start();
        AgentRun.assertFailed(run.awaitEnd(), "refused by policy");
        assertThat(run.status().output())
                .contains("\"phase\":\"agent\",\"status\":\"succeeded\"", "\"cause\":\"policy\"");
        String leader = Cluster.leader().getMetadata().getName();

        assertThat(Cluster.sh("kubectl get --raw /api/v1/namespaces/ai-agents/pods/" + leader + ":8080/proxy/metrics"))
                .contains(
                        "postern_runs_total{outcome=\"failed\",reason=\"DeliveryFailed\"",
                        "postern_delivery_failures_total{cause=\"policy\"",
                        "postern_run_queue_seconds_bucket",
                        "postern_run_duration_seconds_bucket")
                .doesNotContain(scenario.name);
        assertThat(Cluster.sh("kubectl logs " + leader).lines())
                .allMatch(line -> Json.parseTree(line).isObject())
                .anyMatch(line -> line.contains(run.name()));

        Cluster.sh(
                "kubectl patch agent " + run.name()
                        + " --subresource status --type merge --patch '{\"status\":{\"completedAt\":\"2026-01-01T00:00:00Z\"}}'");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> run.job() == null && run.secrets().isEmpty());
    }

    /** A store that no informer feeds behaves like one whose watch has died. */
    @Test
    void theAuditFailsOnlyWhileAStoreMissesChanges() {
        InformerStore<ConfigMap> store = new InformerStore<>(UnaryOperator.identity());
        WatchAudit<ConfigMap> audit = new WatchAudit<>(
                ConfigMap.class,
                Cluster.CLIENT.resources(ConfigMap.class).inNamespace("default").withLabel("audited"),
                store);
        IntStream.range(0, 3).forEach(_ -> audit.check());
        assertThat(audit.isCurrent()).isTrue();

        ConfigMap missed = Cluster.CLIENT
                .resource(new ConfigMapBuilder()
                        .withNewMetadata()
                        .withName("audited")
                        .withNamespace("default")
                        .addToLabels("audited", "")
                        .endMetadata()
                        .build())
                .create();
        await().atMost(AgentRun.SHORT_TIMEOUT).until(() -> {
            audit.check();
            return !audit.isCurrent();
        });

        store.put(store.getKey(missed), missed);
        IntStream.range(0, 3).forEach(_ -> audit.check());
        assertThat(audit.isCurrent()).isTrue();
    }
}
