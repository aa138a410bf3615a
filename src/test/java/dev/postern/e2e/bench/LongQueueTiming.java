package dev.postern.e2e.bench;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.e2e.fixtures.Cluster;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Times the launch of an Agent while another Station, which has a long queue, is edited. */
final class LongQueueTiming {
    private static final int QUEUED = 3000;
    private static final int ROUNDS = 40;

    private LongQueueTiming() {}

    static void measure(UnschedulableStation station) {
        List<Long> quiet = launches(station, _ -> {});
        UnschedulableStation busy = new UnschedulableStation("maxConcurrentRuns: 1");
        busy.startSample();
        try (WatchTimer<Agent> queued = agentsWith(Reason.QUEUED);
                WatchTimer<Agent> failed = agentsWith(Reason.UNSAFE_STATION)) {
            Queue<String> names = new ConcurrentLinkedQueue<>();
            Timings.inParallel(
                    QUEUED,
                    () -> names.add(
                            busy.createAgent(Cluster.NAMESPACE).getMetadata().getName()));
            names.forEach(queued::await);
            // The operator records an Event for each of them afterwards.
            Cluster.sh("sleep 15");

            Timings.report(
                    "Agent created to Job right after an edit of a Station with 3,000 queued",
                    launches(station, round -> busy.edit("{ deadlineMinutes: " + (31 + round) + " }")),
                    quiet);

            long start = System.nanoTime();
            busy.edit("{ template: { spec: { hostPID: true } } }");
            List<Long> whileFailing = launches(station, _ -> {});
            long measuredUntil = System.nanoTime();
            long lastFailure = names.stream().mapToLong(failed::await).max().orElseThrow();
            Timings.report("the same while an edit fails all 3,000", whileFailing, quiet);
            System.out.printf(
                    "BENCH failing all 3,000: %.0f s, of which those launches covered the first %.0f s%n",
                    (lastFailure - start) / 1e9, (measuredUntil - start) / 1e9);
        }
    }

    private static WatchTimer<Agent> agentsWith(Reason reason) {
        return new WatchTimer<>(Agent.class, Cluster.NAMESPACE, agent -> agent.hasReason(reason));
    }

    private static List<Long> launches(UnschedulableStation station, java.util.function.IntConsumer beforeEach) {
        List<Long> nanos = new ArrayList<>();
        try (WatchTimer<Job> jobs = UnschedulableStation.watchJobs()) {
            for (int round = 0; round < ROUNDS; round++) {
                Timings.pause();
                beforeEach.accept(round);
                nanos.add(station.nanosToJob(jobs));
            }
        }
        return nanos;
    }
}
