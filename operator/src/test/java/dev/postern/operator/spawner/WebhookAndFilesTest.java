package dev.postern.operator.spawner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class WebhookAndFilesTest extends SpawnerFixture {
    private void assertAgentFails(String name, String spec, Reason reason, String message) {
        cluster.create(Agent.class, name, "spec: " + spec);
        cluster.eventually(() ->
                assertThat(cluster.get(Agent.class, name).hasReason(reason)).isTrue());
        assertThat(cluster.get(Agent.class, name).getStatus().failureReason()).contains(message);
    }

    @Test
    void noRecipeOrStationOfTheNamespaceGetsAWebhooksSecret() {
        createSpawner("issues: { webhook: { secretRef: HOOK } }");
        awaitReason(Reason.ACTIVE);
        String exec = "prompt: a, model: exec, tool_config: { command: [a] }";
        Map<String, String> recipes = Map.of(
                "mapped", "resources: { secrets: [{ name: A, ref: HOOK }] }",
                "as-token", "resources: { repos: [{ name: a, url: 'https://example.com/a/b', token_secret: HOOK }] }",
                "on-station", "");
        recipes.forEach((name, fields) -> {
            cluster.create(AgentDefinition.class, name, "spec: { %s, %s }".formatted(exec, fields));
            cluster.create(
                    Station.class,
                    name,
                    "spec: { agentDefRef: %s, template: { spec: { containers: [{ name: agent, envFrom: [%s] }] } } }"
                            .formatted(name, fields.isEmpty() ? "{ secretRef: { name: agent-secrets } }" : ""));

            assertAgentFails(
                    name,
                    "{ stationRef: %s }".formatted(name),
                    fields.isEmpty() ? Reason.CREDENTIAL_ROUTE : Reason.CREDENTIAL_MAPPED,
                    "webhook");
        });
    }

    @Test
    void anAgentGetsOnlyAConfigMapThatIsLabelledAsInput() {
        cluster.createWithoutWaiting(ConfigMap.class, "private", "data: { a: b }");
        cluster.createWithoutWaiting(
                ConfigMap.class,
                "shared",
                "{ metadata: { labels: { %s: 'true' } }, data: { a: b } }".formatted(Labels.INPUT));
        String spec = "{ stationRef: fixer, files: [{ path: a, configMap: %s, key: a }] }";

        assertAgentFails("private", spec.formatted("private"), Reason.INVALID_FILE, Labels.INPUT);
        assertAgentFails("missing", spec.formatted("missing"), Reason.INVALID_FILE, Labels.INPUT);
        cluster.create(Agent.class, "shared", "spec: " + spec.formatted("shared"));
        cluster.eventually(() ->
                assertThat(cluster.get(Agent.class, "shared").hasStarted()).isTrue());
    }

    @Test
    void thePollDoesNotSendAWebhooksSecretAsItsToken() {
        openLabelledIssue();
        List<String> requests = new CopyOnWriteArrayList<>();
        github.intercept((request, next) -> {
            requests.add(request.uri().getPath());
            return next.handle(request);
        });
        createSpawner("issues: { webhook: { secretRef: TOKEN } }");

        assertThat(awaitReason(Reason.CREDENTIAL_MAPPED).getMessage()).contains("webhook");
        assertThat(requests).isEmpty();
    }
}
