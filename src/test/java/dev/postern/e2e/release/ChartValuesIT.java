package dev.postern.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.kit.Yaml;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what the chart renders for its values, without installing it. */
class ChartValuesIT {
    private static String render(String flags) {
        return Cluster.sh("helm template postern charts/postern " + flags);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "networkPolicy.alow=x",
                "archive.retention.size=8GB",
                "network.httpsProxy=socks5://proxy:1",
                "run.budget.maxCostUsd=0",
                "run.prices.openai.own.input=1",
                "networkPolicy.privateCidrs={x}",
                "defaultStation.concurrencyPolicy=allow",
                "networkPolicy.allow[0].port=1"
            })
    void anInvalidValueIsRejectedByName(String value) {
        assertThat(Cluster.sh("! helm template postern charts/postern --set '" + value + "' 2>&1"))
                .contains("schema", value.split("\\.")[0]);
    }

    @Test
    void webhooksAreOffByDefaultAndTheIngressLeadsOnlyToTheirPort() {
        assertThat(render("")).doesNotContain("8081", "postern-webhooks", "kind: Ingress");

        String flags =
                "--show-only templates/webhook.yaml --set webhook.enabled=true,webhook.ingress.host=hooks.example.com,webhook.ingress.tlsSecret=tls,webhook.ingress.className=nginx";
        assertThat(render(flags))
                .contains("targetPort: webhook", "path: /webhooks")
                .doesNotContain("8080");
        assertThat(render(
                        flags + " -n ai-agents | kubectl apply --dry-run=server --server-side --force-conflicts -f -"))
                .contains("ingress.networking.k8s.io/postern-webhooks");
    }

    @Test
    void theConsoleHasNoAddressByDefaultAndItsIngressLeavesOutTheApi() {
        assertThat(render("")).doesNotContain("consoleUrl", "CONSOLE_");

        String flags = "--set console.ingress.host=postern.example.com,console.ingress.tlsSecret=tls";
        assertThat(render(flags))
                .contains("consoleUrl: \"https://postern.example.com\"", "path: /runs")
                .doesNotContain("path: /api");
        assertThat(render(flags
                        + " --show-only templates/console.yaml -n ai-agents | kubectl apply --dry-run=server -f -"))
                .contains("ingress.networking.k8s.io/postern-console");
        assertThat(Cluster.sh("! helm template postern charts/postern --set console.oauth.clientId=x 2>&1"))
                .contains("needs console.oauth.clientId, console.oauth.secretName");
    }

    @Test
    void imageValuesReachTheOperatorAndItsRuns() {
        String rendered = Cluster.sh(
                "helm template postern charts/postern --set image.registry=registry.example.com/team,image.tag=7,imagePullSecrets[0].name=pull");

        assertThat(rendered)
                .contains(
                        "\"registry.example.com/team/postern-operator:7\"",
                        "\"registry.example.com/team/postern-agent:7\"");
        assertThat(rendered.lines())
                .filteredOn(line -> line.endsWith("imagePullSecrets: [{\"name\":\"pull\"}]"))
                .hasSize(3);
    }

    @Test
    void imagesForOneArchitectureKeepPodsOffOtherNodes() {
        assertThat(render("--set image.architecture=arm64"))
                .contains("nodeSelector: {\"kubernetes.io/arch\":\"arm64\"}", "architecture: \"arm64\"");
        assertThat(render("--set image.architecture=arm64,operator.image=own,run.image=own"))
                .doesNotContain("arm64");
    }

    @Test
    void openShiftChoosesTheUserUnlessAValueSaysOtherwise() {
        String openShift = "--api-versions security.openshift.io/v1";

        assertThat(render("")).contains("platformChoosesUser: false");
        assertThat(render(openShift)).contains("platformChoosesUser: true").doesNotContain("runAsUser: 1000");
        assertThat(render(openShift + " --set run.platformChoosesUser=false")).contains("platformChoosesUser: false");
    }

    @Test
    void nat64LeadsOnlyToPublicAddressesAndIpv6OpensOnceThePrivateRangesAreKnown() {
        String accepted =
                " --show-only templates/networkpolicy.yaml | kubectl create --dry-run=server -f - --output json 2>&1";
        String policy = "--name-template other";

        assertThat(Cluster.sh("helm template charts/postern --set 'networkPolicy.privateCidrs={fd00::/8}' " + policy
                        + accepted))
                .contains("64:ff9b::/96", "64:ff9b::a9fe:0/112")
                .doesNotContain("2000::/3", "Warning");
        assertThat(Cluster.sh(
                        "helm template charts/postern --set 'networkPolicy.privateCidrs={2600:1f18::/56,fd00::/8,203.0.113.0/24}' "
                                + policy + accepted))
                .contains("2000::/3", "2600:1f18::/56", "203.0.113.0/24", "64:ff9b::cb00:7100/120");
    }

    @Test
    void thePrometheusRuleHoldsTheAlerts() {
        assertThat(render("--set prometheusRule.enabled=true,prometheusRule.labels.release=metrics"))
                .contains(
                        "kind: PrometheusRule",
                        "release: metrics",
                        "alert: PosternHasNoLeader",
                        "{{ $labels.run_namespace }}");
    }

    /** The local cluster does not enforce the policy, so this compares its rule with what the archive's pod has. */
    @Test
    void theNetworkPolicyLetsRunsReachTheArchivesPodsInTheReleasesNamespace() {
        String flags = "--namespace system --set 'watchNamespaces={team}' --show-only templates/";
        JsonNode pod = Yaml.documents(render(flags + "archive.yaml")).getLast().at("/spec/template");
        JsonNode policy = Yaml.documents(render(flags + "networkpolicy.yaml")).getFirst();

        assertThat(policy.at("/metadata/namespace").asText()).isEqualTo("team");
        assertThat(policy.at("/spec/egress")).contains(Yaml.parse("""
         ports: [{ protocol: TCP, port: %s }]
         to: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: system } }, podSelector: { matchLabels: %s } }]
         """.formatted(
                        pod.at("/spec/containers/0/ports/0/containerPort"), pod.at("/metadata/labels"))));
    }

    @Test
    void severalReplicasOfTheArchiveNeedPostgresqlWhichNeedsNoVolume() {
        assertThat(Cluster.sh("! helm template postern charts/postern --set archive.replicas=2 2>&1"))
                .contains("needs PostgreSQL");
        assertThat(render("--set archive.replicas=2,archive.postgresql.secretName=db"))
                .contains("POSTGRESQL_URL")
                .doesNotContain("PersistentVolumeClaim");
    }
}
