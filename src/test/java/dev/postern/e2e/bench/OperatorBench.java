package dev.postern.e2e.bench;

import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** The operator against a plain client. It prints its figures, and leaves the cluster too full for anything else. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperatorBench {
    private static final String OPERATOR = "postern-operator.jar";
    private static final KubernetesClient CLIENT = Cluster.CLIENT;

    private static UnschedulableStation station;
    private static AgentRun sample;

    @BeforeAll
    static void createStation() {
        station = new UnschedulableStation("{}");
        sample = station.startSample();
    }

    @Test
    @Order(1)
    void idleAndHandOver() {
        try (PeakMemorySampler memory = new PeakMemorySampler(OPERATOR, "VmRSS")) {
            Cluster.sh("sleep 5");
            long before = writes();
            Cluster.sh("sleep 40");
            System.out.printf(
                    "BENCH idle: %.0f MiB resident, %d writes besides the Lease in 40 s%n",
                    memory.getAndResetMib(), writes() - before);
        }
        try (WatchTimer<Job> jobs = UnschedulableStation.watchJobs()) {
            Pod leader = Cluster.leader();
            long start = System.nanoTime();
            CLIENT.resource(leader).delete();
            await().pollInterval(Duration.ofMillis(50))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> !leader.getMetadata()
                            .getName()
                            .equals(CLIENT.leases()
                                    .withName("postern")
                                    .get()
                                    .getSpec()
                                    .getHolderIdentity()));
            System.out.printf(
                    "BENCH hand-over: %.1f s from deleting the leader to its successor's first Job%n",
                    (jobs.await(station.launch()) - start) / 1e9);
        }
    }

    @Test
    @Order(2)
    void aWholeRun() {
        WholeRunTiming.measure(station);
    }

    @Test
    @Order(3)
    void launchingAfterAStartAndWithTenThousandStored() {
        Cluster.withOperatorDown(() -> {});
        LaunchTiming afterStart = LaunchTiming.measure(station, sample);
        afterStart.reportFirstTwenty();
        double withNone = afterStart.reportWarm("Agent created to Job");
        reportAfterRestart(
                "10,000 stored that have no record yet",
                () -> station.storeFinishedAgents(Cluster.NAMESPACE, 10_000),
                withNone);
        reportAfterRestart("10,000 stored", () -> {}, withNone);
    }

    private static void reportAfterRestart(String what, Runnable whileDown, double withNone) {
        try (PeakMemorySampler memory = new PeakMemorySampler(OPERATOR, "VmHWM")) {
            Cluster.withOperatorDown(() -> {
                whileDown.run();
                memory.getAndResetMib();
            });
            Instant start = Instant.now();
            double withMany = LaunchTiming.measure(station, sample).reportWarm("the same with " + what);
            await().pollInterval(Duration.ofSeconds(1))
                    .atMost(Duration.ofMinutes(15))
                    .until(OperatorBench::hasNoPendingRecords);
            System.out.printf(
                    "BENCH %s: %.2fx the launch with none, %.0f MiB resident at the most, all recorded within %d s%n",
                    what,
                    withMany / withNone,
                    memory.getAndResetMib(),
                    Duration.between(start, Instant.now()).toSeconds());
        }
    }

    private static boolean hasNoPendingRecords() {
        return Cluster.sh("kubectl get --raw /api/v1/namespaces/%s/pods/%s:8080/proxy/metrics"
                        .formatted(
                                Cluster.NAMESPACE,
                                Cluster.leader().getMetadata().getName()))
                .lines()
                .anyMatch(line -> line.matches("postern_archive_pending.* 0\\.0"));
    }

    @Test
    @Order(4)
    void launchingBesideALongQueue() {
        LongQueueTiming.measure(station);
    }

    /** By the API server's own count, of every kind that the operator may write. */
    static long writes() {
        return Cluster.sh("kubectl get --raw /metrics")
                .lines()
                .filter(
                        line -> line.matches(
                                "apiserver_request_total.*resource=\"(agent\\w*|stations|jobs|pods|secrets|events)\".*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*"))
                // The operator only creates Events. A kubelet patches its own when they repeat.
                .filter(line -> !line.matches(".*resource=\"events\".*verb=\"PATCH\".*"))
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
