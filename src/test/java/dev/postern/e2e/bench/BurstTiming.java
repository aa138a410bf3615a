package dev.postern.e2e.bench;

import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Times a burst of Agents, against plain clients that make the same writes. */
final class BurstTiming {
    private static final int AGENTS = 1000;

    private BurstTiming() {}

    static void measure(UnschedulableStation station, AgentRun sample) {
        Job job = sample.job();
        Map<String, String> plan = sample.secrets().getFirst().getData();
        AgentStatus status = sample.status();
        long pods = countPods();
        long plain = Timings.nanos(() -> Timings.inParallel(
                AGENTS,
                () -> writeLikeTheOperator(station.createAgent(UnschedulableStation.UNWATCHED), plan, job, status)));
        awaitPods(pods + AGENTS);
        try (WatchTimer<Job> jobs = UnschedulableStation.watchJobs()) {
            Queue<String> names = new ConcurrentLinkedQueue<>();
            long operator = Timings.nanos(() -> {
                Timings.inParallel(AGENTS, () -> names.add(station.launch()));
                names.forEach(jobs::await);
            });
            Timings.report("1,000 Agents until all Jobs exist", List.of(operator), List.of(plain));
        }
        awaitPods(pods + 2 * AGENTS);
    }

    private static void writeLikeTheOperator(Agent agent, Map<String, String> plan, Job job, AgentStatus status) {
        KubernetesClient client = Cluster.CLIENT;
        ObjectMeta metadata = new ObjectMetaBuilder()
                .withName(agent.getMetadata().getName())
                .withNamespace(agent.getMetadata().getNamespace())
                .build();
        client.resource(new SecretBuilder()
                        .withMetadata(metadata)
                        .withData(plan)
                        .build())
                .create();
        client.resource(UnschedulableStation.unwatchedCopy(job, metadata.getName()))
                .create();
        agent.setStatus(status);
        client.resource(agent).updateStatus();
        client.resource(new EventBuilder()
                        .withMetadata(metadata)
                        .withReason("JobCreated")
                        .withNewInvolvedObject()
                        .withNamespace(metadata.getNamespace())
                        .endInvolvedObject()
                        .build())
                .create();
    }

    /** The Job controller goes on creating pods long after a burst, which would disturb the next measurement. */
    private static void awaitPods(long count) {
        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofSeconds(5))
                .until(() -> countPods() >= count);
    }

    private static long countPods() {
        return 1
                + Cluster.CLIENT
                        .pods()
                        .inAnyNamespace()
                        .list(new ListOptionsBuilder().withLimit(1L).build())
                        .getMetadata()
                        .getRemainingItemCount();
    }
}
