package dev.postern.e2e.bench;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Times a burst of Agents, in turns with plain clients that make the same writes. */
@Isolated
class BurstBench {
    private static final int AGENTS = 1000;
    private static final int ROUNDS = 5;

    private final UnschedulableStation station = new UnschedulableStation("{}");
    private final AgentRun sample = station.startSample();
    private final Job job = sample.job();
    private final Map<String, String> plan = sample.secrets().getFirst().getData();
    private final AgentStatus status = sample.status();

    @Test
    void aThousandAtOnce() {
        // This warms up the benchmark's own JVM, which would otherwise slow down whichever side goes first.
        nanosUntilAllJobs(UnschedulableStation.UNWATCHED, this::writeLikeTheOperator);
        List<Long> operator = new ArrayList<>();
        List<Long> plain = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            operator.add(nanosUntilAllJobs(Cluster.NAMESPACE, station::launch));
            plain.add(nanosUntilAllJobs(UnschedulableStation.UNWATCHED, this::writeLikeTheOperator));
        }
        Timings.report("1,000 Agents until all Jobs exist", operator, plain);
    }

    /** @param launch returns the name of the Job that it causes */
    private static long nanosUntilAllJobs(String namespace, Supplier<String> launch) {
        long nanos;
        try (WatchTimer<Job> jobs = new WatchTimer<>(Job.class, namespace, _ -> true)) {
            Queue<String> names = new ConcurrentLinkedQueue<>();
            nanos = Timings.nanos(() -> {
                Timings.inParallel(AGENTS, () -> names.add(launch.get()));
                names.forEach(jobs::await);
            });
        }
        System.out.printf("BENCH one burst in %s: %.1f s%n", namespace, nanos / 1e9);
        deleteRuns(namespace);
        return nanos;
    }

    private String writeLikeTheOperator() {
        Agent agent = station.createAgent(UnschedulableStation.UNWATCHED);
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
        return metadata.getName();
    }

    /** The owned objects go first, because the garbage collector would need a minute for them. */
    private static void deleteRuns(String namespace) {
        Cluster.sh("""
                for collection in apis/batch/v1/@/jobs?propagationPolicy=Background 'api/v1/@/secrets?fieldSelector=metadata.name!=agent-secrets,type=Opaque' \\
                        apis/agents.re-cinq.com/v1beta1/@/agents api/v1/@/events; do
                    kubectl delete --raw "/${collection/@/namespaces/%1$s}" >/dev/null
                done
                kubectl wait --namespace %1$s --for delete pod --selector batch.kubernetes.io/job-name --timeout 2m
                sleep 5""".formatted(namespace));
    }
}
