package dev.postern.operator.agent;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Limits how many runs have their logs in memory at once. Each node gets only a few of the permits, so that a kubelet
 * that hangs delays no run on another node.
 */
final class LogReadLimiter {
    private static final int PERMITS = 24;
    private static final int PERMITS_PER_NODE = 3;

    private final Semaphore all = new Semaphore(PERMITS, true);
    private final Map<String, NodePermits> byNode = new ConcurrentHashMap<>();

    /** @param users the reads that hold a permit or wait for one */
    private record NodePermits(Semaphore permits, int users) {
        NodePermits plus(int more) {
            return new NodePermits(permits, users + more);
        }
    }

    <T> T call(String node, Supplier<T> read) {
        NodePermits ofNode = byNode.compute(
                node,
                (_, known) ->
                        known == null ? new NodePermits(new Semaphore(PERMITS_PER_NODE, true), 1) : known.plus(1));
        try {
            return withPermit(ofNode.permits(), () -> withPermit(all, read));
        } finally {
            byNode.computeIfPresent(node, (_, known) -> known.users() == 1 ? null : known.plus(-1));
        }
    }

    private static <T> T withPermit(Semaphore permits, Supplier<T> task) {
        try {
            permits.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while waiting to read logs", e);
        }
        try {
            return task.get();
        } finally {
            permits.release();
        }
    }
}
