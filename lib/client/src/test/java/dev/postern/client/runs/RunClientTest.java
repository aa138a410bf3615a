package dev.postern.client.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.crds.agent.Agent;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import org.junit.jupiter.api.Test;

@EnableKubernetesMockClient(https = false)
@SuppressWarnings("NullAway.Init") // The extension sets the server.
class RunClientTest {
    private static final String AGENTS = "/apis/agents.re-cinq.com/v1beta1/namespaces/team/agents";

    KubernetesMockServer server;

    @Test
    void listsAllPagesOldestFirst() {
        answer(
                AGENTS + "?labelSelector=a%3Db&limit=200",
                "{ metadata: { continue: next }, items: [" + agent("newer", 2) + "] }");
        answer(
                AGENTS + "?continue=next&labelSelector=a%3Db&limit=200",
                "{ metadata: {}, items: [" + agent("older", 1) + "] }");

        try (KubernetesClient client = connect()) {
            assertThat(new RunClient(client).list("team", "a=b"))
                    .extracting(agent -> agent.getMetadata().getName())
                    .containsExactly("older", "newer");
        }
    }

    @Test
    void readsKeptWorkFromTheAgentsNamespaceWhileItsSecretExists() {
        answer(AGENTS + "/fix", agent("fix", 1));
        answer(
                "/api/v1/namespaces/team/secrets/work",
                "{ apiVersion: v1, kind: Secret, data: { work.bundle: YnVuZGxl } }");

        try (KubernetesClient client = connect()) {
            RunClient runs = new RunClient(client);
            Agent agent = runs.find("team", "fix").orElseThrow();

            assertThat(runs.keptWorkBundle(agent).orElseThrow()).asString(UTF_8).isEqualTo("bundle");
            // The server answers for the Secret only once.
            assertThat(runs.keptWorkBundle(agent)).isEmpty();
        }
    }

    private KubernetesClient connect() {
        return server.createClient(builder -> builder.withKubernetesSerialization(new ResourceSerialization()));
    }

    private void answer(String path, String yaml) {
        server.expect()
                .get()
                .withPath(path)
                .andReturn(200, Yaml.parse(yaml).toString())
                .once();
    }

    private static String agent(String name, int day) {
        return """
                { apiVersion: agents.re-cinq.com/v1beta1, kind: Agent, spec: { stationRef: fixer },
                  metadata: { namespace: team, name: %s, creationTimestamp: '2026-01-0%dT00:00:00Z' },
                  status: { phase: Failed, delivery: { status: failed, undelivered: { kept: true, secret: work } } } }""".formatted(name, day);
    }
}
