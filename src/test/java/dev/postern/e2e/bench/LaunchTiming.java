package dev.postern.e2e.bench;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.ArrayList;
import java.util.List;

/**
 * The times from creating an Agent to its Job, taken in turns with those of a plain client that creates one Job. The first
 * hundred rounds warm both sides up.
 */
record LaunchTiming(List<Long> launches, List<Long> plainJobs) {
    private static final int WARM_UP = 100;
    private static final int ROUNDS = 140;

    static LaunchTiming measure(UnschedulableStation station, AgentRun sample) {
        LaunchTiming timing = new LaunchTiming(new ArrayList<>(), new ArrayList<>());
        Job model = sample.job();
        try (WatchTimer<Job> jobs = UnschedulableStation.watchJobs()) {
            for (int round = 0; round < ROUNDS; round++) {
                timing.launches.add(station.nanosToJob(jobs));
                Timings.pause();
                Job job = UnschedulableStation.unwatchedCopy(model, station.newName());
                timing.plainJobs.add(
                        Timings.nanos(() -> Cluster.CLIENT.resource(job).create()));
                Timings.pause();
            }
        }
        return timing;
    }

    /** Returns the ratio. */
    double reportWarm(String what) {
        return Timings.report(what, launches.subList(WARM_UP, ROUNDS), plainJobs.subList(WARM_UP, ROUNDS));
    }

    void reportFirstTwenty() {
        Timings.report("the first 20 Agents after a start", launches.subList(0, 20), launches.subList(WARM_UP, ROUNDS));
    }
}
