package dev.postern.e2e.operator;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.text.Json;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Exclusive;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Yaml;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Objects that the API server accepts and the operator cannot use. It restarts the operator, and so runs alone. */
@Exclusive
@Extended
class BadObjectIT {
    private static final String BAD_PORT =
            "{ containers: [{ name: agent, livenessProbe: { tcpSocket: { port: 5432543254 } } }] }";
    private static final String PORT_FIELD = "spec.template.spec.containers[0].livenessProbe.tcpSocket.port";

    private final Scenario port = Scenario.withScriptAgent(Scenario.COMMIT).patchPod(BAD_PORT);
    private final Scenario cycle =
            Scenario.withoutRepo().withScript("true").patchRecipe(schema("{ anyOf: [%s] }", "%2$s"));
    private final Scenario deep = Scenario.withoutRepo().withScript("true");
    private final Scenario ended = Scenario.withoutRepo().patchAgent("cancel: true");

    /** This schema is valid. Its ten definitions also refer to each other, but only to describe nested values. */
    private final Scenario healthy = Scenario.withScriptAgent(Scenario.COMMIT + "; echo '{\"p3\": {\"p7\": {}}}'")
            .patchRecipe(schema("{ type: object, properties: { %s } }", "p%d: %s"));

    private final String spawner = healthy.name + "-long";

    private static String schema(String definition, String reference) {
        String references = IntStream.range(0, 10)
                .mapToObj(i -> reference.formatted(i, "{ $ref: '#/$defs/d" + i + "' }"))
                .collect(joining(", "));
        String definitions = IntStream.range(0, 10)
                .mapToObj(i -> "d" + i + ": " + definition.formatted(references))
                .collect(joining(", "));
        return "output: { schema: { $ref: '#/$defs/d0', $defs: { " + definitions + " } } }";
    }

    @Test
    void eachFailsAloneOnAWatchAndAtStartUpAndCanBeFixedOrDeleted() {
        String leader = Cluster.leader().getMetadata().getName();
        int restarts = restarts();
        createBadObjects();

        awaitReady("station/" + port.name, "False InvalidField " + PORT_FIELD + ": the number 5432543254");
        awaitReady("agentdefinition/" + cycle.name, "False InvalidSchema", "a $ref leads back to itself");
        awaitReady("agentdefinition/" + deep.name, "False LimitExceeded spec.output: is past the limit of 100 levels");
        awaitReady("station/" + deep.name, "False LimitExceeded the AgentDefinition " + deep.name + " cannot be used");
        awaitReady("agentspawner/" + spawner, "False LimitExceeded spec.parameters.kkk");
        healthy.createRecipeAndStation();
        assertThatOnlyTheirOwnAgentsFail("watched");
        assertThat(Cluster.leader().getMetadata().getName()).isEqualTo(leader);
        assertThat(restarts()).isEqualTo(restarts);

        Cluster.withOperatorDown(() -> {});
        assertThatOnlyTheirOwnAgentsFail("listed");
        assertThat(restarts()).isZero();

        // Our writes have left the specs, and the record of who owns them, as they were.
        assertThat(get("station/" + port.name, "." + PORT_FIELD)).isEqualTo("5432543254");
        assertThat(get("station/" + port.name, ".metadata.managedFields[*].fieldsV1"))
                .contains("f:containers");
        assertThat(get("agentspawner/" + spawner, ".spec.parameters")).hasSizeGreaterThan(60_000);

        patch("station/" + port.name, "", "spec: { template: { spec: { containers: [{ name: agent }] } } }");
        awaitReady("station/" + port.name, "True Valid");
        AgentRun.assertSucceeded(port.createAgent("fixed").awaitEnd());
        Cluster.sh("kubectl delete --timeout 1m agentspawner/%s agentdefinition/%s agentdefinition/%s agent/%s"
                .formatted(spawner, cycle.name, deep.name, ended.name));
    }

    private void createBadObjects() {
        port.createRecipeAndStation();
        cycle.createRecipeAndStation();
        deep.createRecipeAndStation();
        String nested = "{\"not\":".repeat(1500) + "{}" + "}".repeat(1500);
        Cluster.sh("kubectl patch agentdefinition %s --type merge --patch '{\"spec\":{\"output\":{\"schema\":%s}}}'"
                .formatted(deep.name, nested));
        Cluster.create(
                "AgentSpawner",
                spawner,
                Json.MAPPER.valueToTree(Map.of(
                        "stationRef",
                        healthy.name,
                        "schedule",
                        "* * * * *",
                        "parameters",
                        Map.of("k".repeat(60_000), "v"))));
        ended.createAgent().awaitEnd();
        patch("agent/" + ended.name, "status", "status: { completedAt: yesterday }");
    }

    private void assertThatOnlyTheirOwnAgentsFail(String suffix) {
        AgentRun other = healthy.createAgent(suffix);
        AgentRun.assertFailed(port.createAgent(suffix).awaitEnd(), "the Station " + port.name, PORT_FIELD);
        AgentRun.assertFailed(cycle.createAgent(suffix).awaitEnd(), "output.schema", "leads back to itself");
        AgentRun.assertFailed(deep.createAgent(suffix).awaitEnd(), "the AgentDefinition " + deep.name, "100 levels");
        AgentRun.assertSucceeded(other.awaitEnd());

        assertThat(Cluster.sh("kubectl agent list")).contains(other.name(), "status.completedAt: must be a time");
        assertThat(Cluster.sh("kubectl agent doctor " + port.name + " || true")).contains(PORT_FIELD);
        assertThat(Cluster.sh("kubectl agent render " + healthy.name)).containsPattern("kind: \"?Job");
    }

    private static int restarts() {
        return Cluster.leader().getStatus().getContainerStatuses().getFirst().getRestartCount();
    }

    private static String get(String object, String path) {
        return Cluster.sh("kubectl get " + object + " --output jsonpath='{" + path + "}'");
    }

    private static void patch(String object, String subresource, String patch) {
        Cluster.sh("kubectl patch %s --subresource '%s' --type merge --patch '%s'"
                .formatted(object, subresource, Yaml.parse(patch)));
    }

    private static void awaitReady(String object, String... words) {
        await().atMost(AgentRun.SHORT_TIMEOUT)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(
                                Cluster.sh(
                                        "kubectl get " + object
                                                + " --output jsonpath='{range .status.conditions[?(@.type==\"Ready\")]}{.status} {.reason} {.message}{end}'"))
                        .contains(words));
    }
}
