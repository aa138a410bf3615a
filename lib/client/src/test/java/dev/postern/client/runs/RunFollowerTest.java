package dev.postern.client.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.crds.agent.Agent;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test scripts the API server's answers. An answer is given once, and the last one for a path is repeated. */
@EnableKubernetesMockClient(https = false)
@SuppressWarnings("NullAway.Init") // The extension sets the server.
class RunFollowerTest {
    private static final String AGENT = "/apis/agents.re-cinq.com/v1beta1/namespaces/team/agents/fix";
    private static final String POD = "/api/v1/namespaces/team/pods/fix-pod";
    private static final String WHOLE = "";
    private static final String STREAM = "&follow=true";
    private static final String LAST_LINE = "&tailLines=1";

    private final List<String> updates = new ArrayList<>();
    KubernetesMockServer server;
    private KubernetesClient client;

    @BeforeEach
    void connect() {
        client = server.createClient(builder -> builder.withKubernetesSerialization(new ResourceSerialization()));
        client.getConfiguration().setRequestRetryBackoffLimit(0);
    }

    @AfterEach
    void disconnect() {
        client.close();
    }

    @Test
    void reportsTheWaitThenEachLogInTurnThenTheEnd() throws Exception {
        answer(AGENT, agent("Running"), agent("Running"), agent("Succeeded"));
        answer(POD, pod("terminated", "running", "running"), pod("terminated", "terminated", "terminated"));
        answer(log("init", WHOLE), "cloned\n");
        answer(log("agent", STREAM), "one\ntwo\n");
        answer(log("agent", LAST_LINE), "two\n");
        answer(log("courier", WHOLE), "pushed\n");

        Agent ended = follow(Yaml.patched(agent("Pending"), Yaml.parse("status: { podName: null }")));

        assertThat(ended.hasEnded()).isTrue();
        assertThat(updates)
                .containsExactly(
                        "waiting", "init: cloned", "agent: one", "agent: two", "courier: pushed", "waiting", "ended");
        List<String> requests = requests();
        assertThat(requests).doesNotContain(log("agent", WHOLE));
        assertThat(Collections.frequency(requests, POD)).isEqualTo(Collections.frequency(requests, AGENT));
    }

    @Test
    void resumesABrokenStreamWithoutRepeatingOrLosingALine() throws Exception {
        answer(AGENT, agent("Running"), agent("Succeeded"));
        answer(POD, pod("terminated", "running"), pod("terminated", "running"), pod("terminated", "terminated"));
        answer(log("init", WHOLE), "");
        answer(log("agent", STREAM), "one\n", "one\ntwo\n");
        answer(log("agent", LAST_LINE), "two\n", "three\n");
        answer(log("agent", WHOLE), "one\ntwo\nthree\n");

        follow(agent("Running"));

        assertThat(updates).containsExactly("agent: one", "agent: two", "agent: three", "ended");
    }

    @Test
    void skipsNoLineOfALogThatWasRotatedWhileTheStreamWasBroken() throws Exception {
        answer(AGENT, agent("Succeeded"));
        answer(POD, pod("terminated", "running"), pod("terminated", "terminated"));
        answer(log("init", WHOLE), "");
        answer(log("agent", STREAM), "one\ntwo\n");
        answer(log("agent", LAST_LINE), "four\n");
        answer(log("agent", WHOLE), "three\nfour\n");

        follow(agent("Running"));

        assertThat(updates).containsExactly("agent: one", "agent: two", "agent: three", "agent: four", "ended");
    }

    @Test
    void replayDoesNotWaitForARunThatContinues() {
        answer(POD, pod("terminated", "running", "waiting"));
        refuse(log("init", WHOLE), 403);
        answer(log("agent", WHOLE), "one\n");

        RunFollower.replay(client, parse(agent("Running")), this::record);

        assertThat(updates).containsExactly("init: unavailable", "agent: one", "waiting");
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 404})
    void usesTheOutputInTheStatusIfThePodCannotBeRead(int code) throws Exception {
        refuse(POD, code);

        follow(agent("Failed"));

        assertThat(updates).containsExactly("status: last line", "ended");
    }

    @Test
    void continuesWhileTheServerIsDownOrBusyButNotAfterARefusal() {
        server.expect().get().withPath(AGENT).andReturn(503, "").once();
        server.expect().get().withPath(AGENT).andReturn(429, "").once();
        refuse(AGENT, 403);

        assertThatExceptionOfType(KubernetesClientException.class)
                .isThrownBy(() -> follow(agent("Pending")))
                .extracting(KubernetesClientException::getCode)
                .isEqualTo(403);
    }

    @Test
    void failsIfTheAgentIsDeletedOrReplaced() {
        server.expect().get().withPath(AGENT).andReturn(404, "").once();
        answer(AGENT, Yaml.patched(agent("Succeeded"), Yaml.parse("metadata: { uid: other }")));

        assertThatThrownBy(() -> follow(agent("Pending"))).isInstanceOf(RunFollower.AgentDeletedException.class);
        assertThatThrownBy(() -> follow(agent("Pending"))).isInstanceOf(RunFollower.AgentDeletedException.class);
    }

    private Agent follow(JsonNode agent) throws Exception {
        return RunFollower.follow(client, parse(agent), this::record);
    }

    private Agent parse(JsonNode agent) {
        return client.getKubernetesSerialization().unmarshal(agent.toString(), Agent.class);
    }

    private void record(RunUpdate update) {
        updates.add(
                switch (update) {
                    case RunUpdate.Waiting _ -> "waiting";
                    case RunUpdate.LogLine line -> line.container() + ": " + line.text();
                    case RunUpdate.StatusOutputLine line -> "status: " + line.text();
                    case RunUpdate.LogUnavailable log -> log.container() + ": unavailable";
                    case RunUpdate.MissingFromRecord missing -> missing.toString();
                    case RunUpdate.Ended _ -> "ended";
                });
    }

    private void answer(String path, Object... bodies) {
        for (Object body : bodies) {
            server.expect().get().withPath(path).andReturn(200, body.toString()).once();
        }
        server.expect()
                .get()
                .withPath(path)
                .andReturn(200, bodies[bodies.length - 1].toString())
                .always();
    }

    private void refuse(String path, int code) {
        server.expect().get().withPath(path).andReturn(code, "").always();
    }

    private List<String> requests() throws InterruptedException {
        List<String> paths = new ArrayList<>();
        while (paths.size() < server.getRequestCount()) {
            paths.add(server.takeRequest().getPath());
        }
        return paths;
    }

    private static String log(String container, String query) {
        return POD + "/log?pretty=false&container=" + container + query;
    }

    private static JsonNode agent(String phase) {
        return Yaml.parse("""
                apiVersion: agents.re-cinq.com/v1beta1
                kind: Agent
                metadata: { namespace: team, name: fix, uid: first }
                spec: { stationRef: fixer }
                status: { phase: %s, podName: fix-pod, output: last line }
                """.formatted(phase));
    }

    /** @param states the states of init, the agent and, if the pod has one, the courier */
    private static JsonNode pod(String init, String... states) {
        List<String> names = List.of("agent", "courier").subList(0, states.length);
        return Yaml.parse("""
                apiVersion: v1
                kind: Pod
                metadata: { namespace: team, name: fix-pod }
                spec: { initContainers: [{ name: init }], containers: %s }
                status: { initContainerStatuses: [{ name: init, state: { %s: {} } }], containerStatuses: %s }
                """.formatted(
                names.stream().map("{ name: %s }"::formatted).toList(),
                init,
                names.stream()
                        .map(name -> "{ name: %s, state: { %s: {} } }".formatted(name, states[names.indexOf(name)]))
                        .toList()));
    }
}
