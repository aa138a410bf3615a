package dev.postern.client.serialization;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.postern.crds.CheckedResource;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.WatchEvent;
import java.util.Collections;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ResourceSerializationTest {
    private static final ResourceSerialization SERIALIZATION = new ResourceSerialization();
    private static final String DEEP = "{\"a\":".repeat(9000) + "{}" + "}".repeat(9000);

    private static CheckedResource<?, ?> watched(String kind, String body) {
        String event = """
                {"type": "ADDED", "object": {"apiVersion": "agents.re-cinq.com/v1beta1", "kind": "%s",
                 "metadata": {"name": "bad", "namespace": "team", "creationTimestamp": "2026-01-01T00:00:00Z"}, %s}}""".formatted(kind, body.replace('\'', '"'));
        return (CheckedResource<?, ?>)
                SERIALIZATION.unmarshal(event, WatchEvent.class).getObject();
    }

    private static String station(String container) {
        return "'spec': {'agentDefRef': 'r', 'template': {'spec': {'containers': [{'name': 'agent', %s}]}}, 'failedRunsHistoryLimit': 50}"
                .formatted(container);
    }

    private static String list(int length, String item) {
        return Collections.nCopies(length, item).toString();
    }

    static Stream<Arguments> aBadFieldIsNamed() {
        String container = "spec.template.spec.containers[0].";
        String agent = "'spec': {'stationRef': 's'}, 'status': ";
        return Stream.of(
                arguments(
                        "Station",
                        station("'livenessProbe': {'tcpSocket': {'port': 5432543254}}"),
                        container + "livenessProbe.tcpSocket.port: the number 5432543254 does not fit this field"),
                arguments(
                        "Station",
                        station("'securityContext': {'runAsUser': 1e30}"),
                        container + "securityContext.runAsUser: the number 1.0E30 does not fit"),
                arguments("Station", station("'command': 'sh'"), container + "command: this string does not fit"),
                arguments("Station", station("'args': [null]"), container + "args[0]: must not be null"),
                arguments(
                        "Station",
                        station("'resources': {'limits': {'memory': ''}}"),
                        container + "resources.limits.memory: must be a quantity"),
                arguments(
                        "Station",
                        station("'resources': {'limits': {'cpu': '1e999999999'}}"),
                        container + "resources.limits.cpu: must be a quantity"),
                arguments(
                        "Station",
                        station("'volumeMounts': [{'name': 'a', 'mountPath': '/\\u0000'}]"),
                        container + "volumeMounts[0].mountPath: must not contain a NUL"),
                arguments("Station", station("'env': [{'value': 'a'}]"), container + "env[0]: needs the field name"),
                arguments(
                        "Station",
                        station("'args': " + list(1001, "'a'")),
                        container + "args: is past the limit of 1,000 entries"),
                arguments(
                        "Station",
                        station("'ports': " + list(400_000, "{}")),
                        "spec.template: is past the limit of 20,000 values in the spec"),
                arguments(
                        "AgentDefinition",
                        "'spec': {'prompt': 'p', 'output': {'schema': " + DEEP + "}}",
                        "spec.output: is past the limit of 100 levels of nesting"),
                arguments(
                        "AgentDefinition",
                        "'spec': {'prompt': 'p', 'resources': {'repos': [{'name': 'a', 'url': 'a/b', 'github_app': {'id': 5432543254, 'key_secret': 'k'}}]}}",
                        "spec.resources.repos[0].github_app.id: the number 5432543254"),
                arguments(
                        "AgentDefinition",
                        "'spec': {'prompt': 'p', 'resources': {'mcp_servers': [{}]}}",
                        "spec.resources.mcp_servers[0].name: is required"),
                arguments(
                        "AgentDefinition",
                        "'spec': {'prompt': 'p', 'verdict': 1}",
                        "spec.verdict: this version of Postern has no such field"),
                arguments(
                        "Agent",
                        "'spec': {'stationRef': 's', 'parameters': {'" + "k".repeat(60_000) + "': 'v'}}",
                        "k…: is past the limit of 1,000 characters in a key"),
                arguments("Agent", "'status': {}", "spec.stationRef: is required"),
                arguments("Agent", agent + "{'exitCode': 5432543254}", "status.exitCode: the number 5432543254"),
                arguments(
                        "Agent",
                        agent + "{'phase': 'Failed', 'completedAt': 'yesterday'}",
                        "status.completedAt: must be a time"),
                arguments(
                        "Agent",
                        agent + "{'conditions': [{'type': 'Ready'}]}",
                        "status.conditions[0]: needs the field status"),
                arguments("AgentSpawner", agent + "{'issues': [{'number': 1}]}", "status.issues[0].step: is required"),
                arguments(
                        "AgentSpawner",
                        agent + "{'repository': {'apiUrl': '::', 'name': 'a/b'}}",
                        "status.repository.apiUrl: must be an http"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource
    void aBadFieldIsNamed(String kind, String body, String fault) {
        CheckedResource<?, ?> resource = watched(kind, body);

        assertThat(resource.fault().orElseThrow().describe()).contains(fault);
        assertThat(resource.fault().orElseThrow().reason().value())
                .isEqualTo(fault.contains("past the limit") ? "LimitExceeded" : "InvalidField");
        assertThat(SERIALIZATION.clone(resource).fault()).isEqualTo(resource.fault());
    }

    @Test
    void theOtherFieldsAreKept() {
        Station station = (Station) watched("Station", station("'ports': " + list(30_000, "{}")));
        Agent agent = (Agent) watched(
                "Agent",
                "'spec': {'stationRef': 's'}, 'status': {'phase': 'Failed', 'exitCode': 5432543254, 'prUrl': 'u'}");

        assertThat(station.getSpec().agentDefRef()).isEqualTo("r");
        assertThat(station.getSpec().failedRunsHistoryLimit()).isEqualTo(50);
        assertThat(agent.hasEnded()).isTrue();
        assertThat(agent.getStatus().prUrl()).isEqualTo("u");
    }

    @Test
    void unusualButValidValuesAreAccepted() {
        AgentDefinition recipe = (AgentDefinition) watched(
                "AgentDefinition",
                "'spec': {'prompt': 'p', 'model': null, 'output': {'schema': {'const': null, 'enum': "
                        + list(2000, "null") + "}}}, 'status': {'fromANewerOperator': 1}");

        assertThat(recipe.fault()).isEmpty();
        assertThat(recipe.getSpec().output().schema().path("const").isNull()).isTrue();
        assertThat(watched(
                                "Station",
                                station(
                                        "'resources': {'limits': {'cpu': 2, 'memory': '1.5Gi', 'example.com/x': '12e6'}}"))
                        .fault())
                .isEmpty();
    }

    @Test
    void aPodWithDeeplyNestedManagedFieldsIsRead() {
        String event = """
                {"type": "ADDED", "object": {"kind": "Pod", "apiVersion": "v1",
                 "metadata": {"name": "p", "managedFields": [{"manager": "helm", "fieldsV1": %s}]}}}""".formatted(DEEP);

        Pod pod = (Pod) SERIALIZATION.unmarshal(event, WatchEvent.class).getObject();

        assertThat(pod.getMetadata().getManagedFields())
                .map(entry -> entry.getManager())
                .containsExactly("helm");
    }
}
