package dev.postern.operator.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.crds.agent.Agent;
import dev.postern.kit.Yaml;
import dev.postern.operator.MockCluster;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.OwnerReferences;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.mockwebserver.http.MockResponse;
import java.time.Duration;
import java.util.stream.Stream;

/** Plays the Job controller and the kubelet for one pod on the mock server. */
public record MockPod(MockCluster cluster, String name) {
    public static final String RUNNING = "{ running: {} }";

    /** Creates a pod from the template of the Agent's Job. */
    public static MockPod create(MockCluster cluster, String agent, String name) {
        Job job = cluster.get(Job.class, ObjectNames.job(agent));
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

    /** Plays a whole run whose courier reports this. Any kept work is in its log. */
    public static Agent runToEnd(MockCluster cluster, String agent, Event.Delivery delivery) {
        cluster.eventually(
                () -> assertThat(cluster.get(Job.class, ObjectNames.job(agent))).isNotNull());
        MockPod pod = create(cluster, agent, agent);
        Stream<Event> kept = delivery.holdsKeptWork()
                ? Stream.concat(
                        Stream.of(KeptFile.values()).flatMap(file -> file.toChunks("text".getBytes(UTF_8)).stream()),
                        Stream.of(new Event.Kept(delivery.kept())))
                : Stream.empty();
        Stream.of("init", "agent").forEach(container -> pod.setLog(container, ""));
        pod.setLog(
                "courier",
                Stream.concat(kept, Stream.of(delivery))
                        .map(event -> Json.write(event) + "\n")
                        .collect(joining()));
        pod.setContainers("node", exited(0, ""), exited(delivery.succeeded() ? 0 : 1, Json.write(delivery)));
        cluster.eventually(
                () -> assertThat(cluster.get(Agent.class, agent).hasEnded()).isTrue());
        // The mock server has no garbage collector, and a pod that stayed would keep its place on the Station.
        cluster.delete(Pod.class, agent);
        return cluster.get(Agent.class, agent);
    }

    public static Event.Delivery held(String commit) {
        return Event.Delivery.held(new ChangeSummary("branch", commit, 1, 2, 3))
                .withKept(KeptWork.of("0".repeat(40), commit));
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
