package dev.postern.operator.agent;

import dev.postern.kit.Yaml;
import dev.postern.operator.MockCluster;
import dev.postern.planner.metadata.OwnerReferences;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.mockwebserver.http.MockResponse;
import java.time.Duration;

/** Plays the Job controller and the kubelet for one pod on the mock server. */
public record MockPod(MockCluster cluster, String name) {
    public static final String RUNNING = "{ running: {} }";

    /** Creates a pod from the template of the Agent's Job. */
    public static MockPod create(MockCluster cluster, String agent, String name) {
        Job job = cluster.get(Job.class, "agent-job-" + agent);
        Pod pod = new PodBuilder()
                .withNewMetadataLike(job.getSpec().getTemplate().getMetadata())
                .withName(name)
                .withOwnerReferences(OwnerReferences.controlledBy(job))
                .endMetadata()
                .withSpec(job.getSpec().getTemplate().getSpec())
                .build();
        cluster.client().resource(pod).create();
        cluster.awaitIdle();
        return new MockPod(cluster, name);
    }

    public static String exited(int exitCode, String terminationMessage) {
        return "{ terminated: { exitCode: %d, message: %s, finishedAt: '%s' } }"
                .formatted(exitCode, Yaml.quote(terminationMessage), MockCluster.START);
    }

    Pod get() {
        return cluster.get(Pod.class, name);
    }

    /** Puts the pod on a node, with its containers in these states. */
    public void setContainers(String node, String agent, String courier) {
        cluster.patch(Pod.class, name, """
                spec: { nodeName: %s }
                status:
                  startTime: '%s'
                  initContainerStatuses: [{ name: init, state: %s }]
                  containerStatuses: [{ name: agent, state: %s }, { name: courier, state: %s }]
                """.formatted(node, MockCluster.START, exited(0, ""), agent, courier));
    }

    public void setLog(String container, String text) {
        cluster.respond(logRequest(container), text);
    }

    void hangOnLogRequests() {
        cluster.respond(
                logRequest(".*"),
                () -> new MockResponse().setResponseCode(200).setBody("late").setBodyDelay(Duration.ofHours(1)));
    }

    public String logRequest(String container) {
        return "GET .*/pods/" + name + "/log.*container=" + container + ".*";
    }
}
