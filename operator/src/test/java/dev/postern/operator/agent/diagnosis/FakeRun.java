package dev.postern.operator.agent.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.Agent;
import dev.postern.kit.Yaml;
import dev.postern.operator.agent.Agents;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A run for a diagnosis to look at. A test sets the fields that matter to it. Container states are YAML. */
public final class FakeRun implements Evidence {
    public static final Instant START = Agents.START;
    public static final String RUNNING = "{ running: {} }";

    public final Agent agent = Agents.named("run", 0, "{}");
    public final Map<String, String> logs = new HashMap<>();
    public boolean logsAreReadable = true;
    final Job job = new Job();
    String warning = "violates PodSecurity";

    /** A merge patch to the pod's status. */
    String podStatus = "{}";

    Instant now = START;

    public static String exited(int exitCode, String reason, String message) {
        return "{ terminated: { exitCode: %d, reason: %s, message: %s, finishedAt: '%s' } }"
                .formatted(exitCode, reason, Yaml.quote(message), START);
    }

    public static String exited(int exitCode) {
        return exited(exitCode, "Error", "");
    }

    public PodState pod(String courierState, String agentState) {
        JsonNode pod = Yaml.parse("""
                metadata: { creationTimestamp: '%s' }
                spec: { nodeName: n, initContainers: [{ name: init }], containers: [{ name: courier }, { name: agent }] }
                status:
                  initContainerStatuses: [{ name: init, state: %s }]
                  containerStatuses: [{ name: courier, state: %s }, { name: agent, image: app, state: %s }]
                """.formatted(START, exited(0), courierState, agentState));
        JsonNode patched = Yaml.patched(pod, Yaml.parse("status: " + podStatus));
        return new PodState(new KubernetesSerialization().convertValue(patched, Pod.class), false);
    }

    RunState diagnose(String courierState, String agentState) {
        PodState pod = pod(courierState, agentState);
        return new EndDiagnosis(pod, this, now, 65_536)
                .diagnose()
                .orElseGet(() -> new StartDiagnosis(this, now).withPod(agent, pod));
    }

    RunState.Ended result(String courierState, String agentState) {
        return (RunState.Ended) diagnose(courierState, agentState);
    }

    @Override
    public Optional<String> log(PodState pod, String container) {
        return Optional.of(logs.getOrDefault(container, "")).filter(_ -> logsAreReadable);
    }

    @Override
    public Optional<String> latestWarning(Job about) {
        return Optional.of(warning);
    }

    @Override
    public Optional<String> latestWarning(Pod about) {
        return Optional.of(warning);
    }
}
