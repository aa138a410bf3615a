package dev.postern.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** A handle on one Agent in the cluster, with which a test waits for it and inspects it. */
record Run(String name) {
    /** The timeout for what must happen quickly, such as a failed run reporting its cause. */
    static final Duration SHORT_TIMEOUT = Duration.ofSeconds(30);

    AgentStatus status() {
        return Cluster.CLIENT.resources(Agent.class).withName(name).require().getStatus();
    }

    AgentStatus awaitEnd() {
        return awaitEnd(Duration.ofMinutes(3));
    }

    AgentStatus awaitEnd(Duration limit) {
        return awaitStatus(limit, status -> status.phase().ended());
    }

    AgentStatus awaitReason(String reason) {
        return awaitStatus(
                Duration.ofMinutes(1),
                status -> status.conditions().getFirst().getReason().equals(reason));
    }

    private AgentStatus awaitStatus(Duration limit, Predicate<AgentStatus> wanted) {
        return await().atMost(limit)
                .pollInterval(Duration.ofMillis(250))
                .until(this::status, status -> !status.conditions().isEmpty() && wanted.test(status));
    }

    void cancel() {
        Cluster.sh("kubectl patch agent " + name + " --type merge --patch '{\"spec\":{\"cancel\":true}}'");
    }

    /** Evicts the pod through the eviction API, as draining a node does. */
    void evict() {
        assertThat(Cluster.CLIENT.pods().withName(status().podName()).evict()).isTrue();
    }

    Job job() {
        return Cluster.CLIENT.batch().v1().jobs().withName("agent-job-" + name).get();
    }

    List<Pod> pods() {
        return Cluster.CLIENT
                .pods()
                .withLabel("agents.re-cinq.com/agent", name)
                .list()
                .getItems();
    }

    List<Secret> secrets() {
        return Cluster.CLIENT
                .secrets()
                .withLabel("agents.re-cinq.com/agent", name)
                .list()
                .getItems();
    }

    void awaitNoPod() {
        await().atMost(Duration.ofMinutes(1)).until(() -> pods().isEmpty());
    }

    /**
     * Returns the objects, Events and logs of this run that a user can see without reading Secrets or the Agent's spec.
     */
    String visibleWithoutSecretAccess(String... containers) {
        return Cluster.sh("""
                kubectl get jobs,pods --selector agents.re-cinq.com/agent=%1$s --output json
                kubectl get agent %1$s --output jsonpath='{.status}'
                kubectl get events --output json
                for container in %2$s; do kubectl logs job/agent-job-%1$s --container $container; done
                kubectl logs --selector app.kubernetes.io/name=postern --tail -1""".formatted(name, String.join(" ", containers)));
    }

    static void assertSucceeded(AgentStatus status) {
        assertThat(status.phase())
                .as("%s%n%s", status.failureReason(), status.output())
                .isEqualTo(AgentStatus.Phase.SUCCEEDED);
        assertThat(status.exitCode()).isZero();
    }

    static void assertFailed(AgentStatus status, String... reason) {
        assertThat(status.phase()).as(status.output()).isEqualTo(AgentStatus.Phase.FAILED);
        assertThat(status.failureReason()).contains(reason);
        assertThat(status.exitCode()).isPositive();
        assertThat(status.prUrl()).isNull();
    }
}
