package dev.postern.e2e.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.ProjectFiles;
import dev.postern.kit.ScriptedModel;
import dev.postern.kit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus scrapes the operator, through the API server, and evaluates the chart's rules. */
class PrometheusIT {
    @Test
    void theRulesFindTheMetricsThatTheyName(@TempDir Path folder) throws IOException {
        try (Server model = new Server(
                Cluster.ADDRESS,
                0,
                new ScriptedModel(
                        List.of(ScriptedModel.ToolCall.bash(
                                "mkdir .github; touch .github/x; git add -A; git commit -qm x")),
                        "Done."))) {
            AgentRun.assertFailed(Scenario.withClaudeCode(model).runToEnd(), "refused by policy");
        }
        String metrics = "/api/v1/namespaces/ai-agents/pods/"
                + Cluster.leader().getMetadata().getName() + ":8080/proxy/metrics";
        Cluster.sh("kubectl get --raw " + metrics + " | grep -E '^(# [A-Z]+ )?postern_' | promtool check metrics");

        int proxyPort = Server.freePort();
        String address = "127.0.0.1:" + Server.freePort();
        Files.writeString(folder.resolve("prometheus.yml"), """
global: { scrape_interval: 1s, evaluation_interval: 1s }
rule_files: [%s]
scrape_configs: [{ job_name: postern, metrics_path: '%s', static_configs: [{ targets: ['127.0.0.1:%d'] }] }]
""".formatted(
                        ProjectFiles.path("charts/postern/alerts.yaml"), metrics, proxyPort));
        List<Process> servers = List.of(
                start(folder, "kubectl", "proxy", "--port=" + proxyPort),
                start(
                        folder,
                        "prometheus",
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=data",
                        "--web.listen-address=" + address));
        try {
            for (String query : List.of(
                    "postern_leader == 1",
                    "postern_tokens_total > 0",
                    "postern:runs:increase1h > 0",
                    "postern:delivery_failures:increase1h > 0",
                    "postern:cost_usd:increase1h > 0",
                    "absent(ALERTS{alertname=\"PosternHasNoLeader\"})")) {
                await(query)
                        .atMost(AgentRun.SHORT_TIMEOUT)
                        .ignoreExceptions()
                        .untilAsserted(() -> assertThat(
                                        Cluster.sh("promtool query instant http://" + address + " '" + query + "'"))
                                .contains("=>"));
            }
        } finally {
            servers.forEach(Process::destroy);
        }
    }

    private static Process start(Path folder, String... command) throws IOException {
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(command[0] + ".log").toFile())
                .start();
    }
}
