package dev.postern.e2e.bench;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** What the operator's benchmarks share. */
final class Timings {
    private static final int CLIENTS = 16;
    private static final Duration PAUSE = Duration.ofMillis(200);

    private Timings() {}

    static long nanos(Runnable task) {
        long start = System.nanoTime();
        task.run();
        return System.nanoTime() - start;
    }

    /** Lets the cluster finish the work of one measurement before the next begins. */
    static void pause() {
        LockSupport.parkNanos(PAUSE.toNanos());
    }

    /** Runs the task this many times, on 16 threads. */
    static void inParallel(int count, Runnable task) {
        try (ExecutorService clients = Executors.newFixedThreadPool(CLIENTS)) {
            Stream.generate(() -> CompletableFuture.runAsync(task, clients))
                    .limit(count)
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    /** Prints both medians, and returns their ratio. */
    static double report(String what, List<Long> nanos, List<Long> baselineNanos) {
        double measured = DeliveryBench.median(nanos) / 1e6;
        double baseline = DeliveryBench.median(baselineNanos) / 1e6;
        System.out.printf("BENCH %s: %.1f ms against %.1f ms, %.2fx%n", what, measured, baseline, measured / baseline);
        return measured / baseline;
    }
}
