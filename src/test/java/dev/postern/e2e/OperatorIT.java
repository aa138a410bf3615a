package dev.postern.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.text.Json;
import dev.postern.kit.Yaml;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.cache.InformerStore;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the operator says of itself and of recipes, and what it tidies away. */
class OperatorIT {
    private static String ready(String object) {
        return Cluster.sh(
                "kubectl get " + object
                        + " --output 'jsonpath={range .status.conditions[*]}{.type}={.status} {end}{.status.conditions[0].reason}'");
    }

    @Test
    void recipesAndStationsSayWhetherTheyCouldRun() {
        Scenario scenario = Scenario.withoutRepo().recipe("disallowed_tools: [bash]");
        String recipe = "agentdefinition/" + scenario.name;
        String station = "station/" + scenario.name;
        Cluster.create(
                "Station",
                scenario.name,
                Yaml.parse("{ agentDefRef: %s, template: { spec: { containers: [{ name: agent }] } } }"
                        .formatted(scenario.name)));
        await().atMost(Run.PROMPTLY)
                .until(() -> ready(station), "Ready=False Reconciling=True Stalled=False RecipeNotFound"::equals);

        scenario.createRecipe();
        for (String object : List.of(recipe, station)) {
            await().atMost(Run.PROMPTLY)
                    .until(
                            () -> ready(object),
                            "Ready=False Reconciling=False Stalled=True UnenforceableSetting"::equals);
        }

        Cluster.sh(
                "kubectl patch %s --type merge --patch '{\"spec\":{\"disallowed_tools\":null}}'; kubectl wait %1$s %s --for condition=Ready"
                        .formatted(recipe, station));
        Cluster.sh(
                "kubectl patch %s --type merge --patch '{\"spec\":{\"template\":{\"spec\":{\"hostPID\":true}}}}'; kubectl wait %1$s --for condition=Stalled"
                        .formatted(station));
        assertThat(ready(recipe)).startsWith("Ready=True");
    }

    @Test
    void historyGoesAndItsMetricsAndLogsStay() {
        Scenario scenario = Scenario.exec("mkdir .github; touch .github/x; git add -A; git commit -qm x")
                .station("failedRunsHistoryLimit: 0");
        Run run = scenario.start();
        Run.assertFailed(run.awaitEnd(), "refused by policy");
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

    /** A store that no informer feeds is just what a dead watch leaves. */
    @Test
    void theAuditNoticesAStoreThatMissesChangesAndNoOther() {
        Caches caches = new Caches(Cluster.CLIENT, Optional.of("default"));
        InformerStore<ConfigMap> store = caches.pruned(ConfigMap.class, "audited", UnaryOperator.identity());
        IntStream.range(0, 3).forEach(_ -> caches.audit());
        assertThat(caches.areCurrent()).isTrue();

        ConfigMap missed = Cluster.CLIENT
                .resource(new ConfigMapBuilder()
                        .withNewMetadata()
                        .withName("audited")
                        .withNamespace("default")
                        .addToLabels("audited", "")
                        .endMetadata()
                        .build())
                .create();
        await().atMost(Run.PROMPTLY).until(() -> {
            caches.audit();
            return !caches.areCurrent();
        });

        store.put(store.getKey(missed), missed);
        IntStream.range(0, 3).forEach(_ -> caches.audit());
        assertThat(caches.areCurrent()).isTrue();
    }
}
