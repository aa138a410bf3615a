package dev.postern.operator.cache;

import dev.postern.crds.agent.Agent;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Counts the new Agents that the operator has not looked at yet. While there are many, work that can wait does so, and leaves the
 * CPU and the API server to their launches.
 */
public final class LaunchBacklog {
    /** More Agents than this cannot all be launched at once. */
    private static final int LONG = 20;

    /** Agents whose status cannot be written must not hold the other work back for ever. */
    private static final Duration MAX_DELAY = Duration.ofSeconds(30);

    private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);

    private final InstantSource clock;
    private final Set<String> uids = new HashSet<>();

    private Instant longSince = Instant.MIN;

    LaunchBacklog(InstantSource clock) {
        this.clock = clock;
    }

    synchronized void agentChanged(Agent agent, boolean exists) {
        String uid = agent.getMetadata().getUid();
        if (!exists || agent.hasEnded() || agent.reason().isPresent()) {
            uids.remove(uid);
        } else if (uids.add(uid) && uids.size() == LONG) {
            longSince = clock.instant();
        }
    }

    public synchronized boolean isLong() {
        return uids.size() >= LONG && clock.instant().isBefore(longSince.plus(MAX_DELAY));
    }

    /** It also returns if the thread is interrupted. */
    public void awaitShort() {
        while (isLong() && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(CHECK_INTERVAL.toNanos());
        }
    }
}
