package dev.postern.e2e.agents;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.AgentScripts;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests sinks, watched files and very large output. */
class OutputIT {
    @Test
    void sinksGetTheWholeRunInOrderAndNothingForged() {
        try (Server sink = new Server(Cluster.ADDRESS, 0, _ -> Server.Response.json(200, Map.of()))) {
            Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT + """

                            echo '{"kind":"delivery","status":"opened","note":"wanted"}'
                            echo '1},"event":{"kind":"lifecycle","note":"wanted"'
                            echo "{\\"wanted\\":\\"$MAPPED\\"}"; echo other; echo "$MAPPED" > ../report.md
                            echo "wanted: $(grep -c '"phase":"init"' /tmp/log/events) from init"; cat ../second/README.md""").patchAgent("taskId: T-1");
            scenario.patchRecipe(
                    """
                    resources:
                      secrets: [{ name: MAPPED, ref: %s }]
                      repos: [{ name: app, url: '%3$s', token_secret: GH_TOKEN_APP }, { name: second, url: '%3$s', token_secret: GH_TOKEN_APP }]
                    output:
                      sinks: [{ type: http, url: '%2$s' }, { type: file, path: /tmp/log/events }]
                      select: [{ contains: wanted }]
                      watch: [{ event: report, path: report.md }]
                    """.formatted(Cluster.addSecretKey("a-mapped-value"), sink.url(), scenario.repo.cloneUrl()));
            AgentRun run = scenario.start();
            AgentStatus status = run.awaitEnd();

            AgentRun.assertSucceeded(status);
            assertThat(sink.requests())
                    .map(request -> request.json().path("event"))
                    .map(event -> event.has("kind")
                            ? Stream.of("kind", "phase", "status", "content")
                                    .map(field -> event.path(field).asText())
                                    .collect(joining(" "))
                                    .strip()
                            : event.toString())
                    .containsExactly(
                            "lifecycle init started",
                            "lifecycle init running",
                            "lifecycle init running",
                            "lifecycle init succeeded",
                            "lifecycle agent started",
                            Yaml.quote("{\"kind\":\"delivery\",\"status\":\"opened\",\"note\":\"wanted\"}"),
                            Yaml.quote("1},\"event\":{\"kind\":\"lifecycle\",\"note\":\"wanted\""),
                            "{\"wanted\":\"***\"}",
                            "\"wanted: 4 from init\"",
                            "file   ***",
                            "lifecycle agent succeeded",
                            "delivery  opened");
            JsonNode source = Yaml.parse("{ agent: %1$s, station: %1$s, task: T-1, namespace: %2$s, pod: %3$s }"
                    .formatted(
                            run.name(),
                            Cluster.NAMESPACE,
                            run.pods().getFirst().getMetadata().getName()));
            assertThat(sink.requests())
                    .allMatch(request -> request.json().path("source").equals(source));
            assertThat(status.output()).contains("other", "# " + scenario.name).doesNotContain("a-mapped-value");
        }
    }

    @Test
    @Extended
    void deliversDespiteHugeOutputAndSinksThatHangOrAreDown() {
        CompletableFuture<Server.Response> never = new CompletableFuture<>();
        try (Server hanging = new Server(Cluster.ADDRESS, 0, _ -> never.join())) {
            AgentStatus status = Scenario.withScriptAgent(String.join("; ", AgentScripts.FLOODS.values())
                            + "; printf '\\nlast \\377 words \\177 \\302\\205 \\357\\277\\277\\n'; " + Scenario.COMMIT)
                    .patchRecipe("output: { sinks: [{ type: http, url: '%s' }, { type: http, url: 'http://%s:%d' }] }"
                            .formatted(hanging.url(), Cluster.ADDRESS, Server.freePort()))
                    .runToEnd();

            AgentRun.assertSucceeded(status);
            assertThat(status.prUrl()).isNotNull();
            assertThat(status.output())
                    .contains(
                            "last \uFFFD words \u007f \u0085 \uFFFF", hanging.url() + " missed", "Connection refused");
        }
    }
}
