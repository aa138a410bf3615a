package dev.postern.operator.ratelimit;

import static java.util.Objects.requireNonNull;

import dev.postern.client.OperatorConfig;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.RateLimitShare;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lets runs start, oldest first, as their credential's limits allow. All namespaces share one instance, since they can share a credential.
 * It stores nothing itself: a new leader counts the shares in the Agents' statuses.
 */
public final class RateLimitQueue {

    private final OperatorConfig.@Nullable RateLimits limits;
    private final InstantSource clock;
    private final Map<String, CredentialUsage> byCredential = new HashMap<>();

    /** By uid, the credential of each Agent that has asked and not ended. */
    private final Map<String, String> credentials = new HashMap<>();

    /** @param recheck null for an Agent that is not the first in line, and is woken when it is */
    public record Wait(@Nullable Duration recheck) {}

    /** @param limits null if no run has a share */
    public RateLimitQueue(OperatorConfig.@Nullable RateLimits limits, InstantSource clock) {
        this.limits = limits;
        this.clock = clock;
    }

    /** Returns empty if the run may start. It then counts until it ends or is {@link #release}d. This is safe to repeat. */
    public Optional<Wait> reserve(Agent agent, RateLimitShare share, Runnable wake) {
        String uid = agent.getMetadata().getUid();
        List<CredentialUsage.Waiter> toWake = new ArrayList<>();
        try {
            synchronized (this) {
                if (!share.credential().equals(credentials.get(uid))) {
                    leave(uid, toWake);
                }
                credentials.put(uid, share.credential());
                return reserve(
                        usageOf(share),
                        new CredentialUsage.Waiter(uid, agent.getMetadata().getCreationTimestamp(), wake),
                        share.writes(),
                        toWake);
            }
        } finally {
            wake(toWake);
        }
    }

    private Optional<Wait> reserve(
            CredentialUsage usage, CredentialUsage.Waiter asking, int writes, List<CredentialUsage.Waiter> toWake) {
        if (usage.counts(asking.uid())) {
            return Optional.empty();
        }
        usage.enqueue(asking);
        if (!usage.first().orElseThrow().uid().equals(asking.uid())) {
            return Optional.of(new Wait(null));
        }
        Duration wait = usage.waitFor(writes, clock.instant());
        if (wait.isPositive()) {
            return Optional.of(new Wait(wait));
        }
        usage.count(asking.uid(), writes, null);
        usage.dequeue(asking.uid());
        usage.first().ifPresent(toWake::add);
        return Optional.empty();
    }

    /** For an Agent that certainly has no Job. */
    public void release(Agent agent) {
        List<CredentialUsage.Waiter> toWake = new ArrayList<>();
        synchronized (this) {
            leave(agent.getMetadata().getUid(), toWake);
        }
        wake(toWake);
    }

    public void agentChanged(Agent agent, boolean exists) {
        if (limits == null) {
            return;
        }
        List<CredentialUsage.Waiter> toWake = new ArrayList<>();
        synchronized (this) {
            RateLimitShare share =
                    agent.getStatus() == null ? null : agent.getStatus().rateLimit();
            if (share != null) {
                started(agent, exists, share, toWake);
            } else {
                notStarted(agent, exists, toWake);
            }
        }
        wake(toWake);
    }

    private void started(Agent agent, boolean exists, RateLimitShare share, List<CredentialUsage.Waiter> toWake) {
        String uid = agent.getMetadata().getUid();
        credentials.remove(uid);
        Instant now = clock.instant();
        Instant ended = Optional.ofNullable(agent.getStatus().completedAt())
                .map(Instant::parse)
                .orElse(exists ? null : now);
        if (ended == null || ended.plus(CredentialUsage.LONGEST_PERIOD).isAfter(now)) {
            CredentialUsage usage = usageOf(share);
            usage.count(uid, share.writes(), ended);
            usage.dequeue(uid);
            usage.first().filter(_ -> ended != null).ifPresent(toWake::add);
        }
    }

    /** An Agent that now waits for something else must not hold up the line. One that was deleted may have had a Job already. */
    private void notStarted(Agent agent, boolean exists, List<CredentialUsage.Waiter> toWake) {
        String uid = agent.getMetadata().getUid();
        CredentialUsage usage =
                Optional.ofNullable(credentials.get(uid)).map(byCredential::get).orElse(null);
        boolean isOver = !exists || agent.hasEnded();
        if (usage == null || (!isOver && agent.hasReason(Reason.WAITING_FOR_RATE_LIMIT))) {
            return;
        }
        if (isOver) {
            credentials.remove(uid);
            usage.endIfCounted(uid, clock.instant());
        }
        usage.dequeue(uid);
        usage.first().ifPresent(toWake::add);
    }

    private void leave(String uid, List<CredentialUsage.Waiter> toWake) {
        Optional.ofNullable(credentials.remove(uid)).map(byCredential::get).ifPresent(usage -> {
            usage.forget(uid);
            usage.dequeue(uid);
            usage.first().ifPresent(toWake::add);
        });
    }

    private CredentialUsage usageOf(RateLimitShare share) {
        return byCredential.computeIfAbsent(share.credential(), _ -> new CredentialUsage(requireNonNull(limits)));
    }

    /** The framework takes a lock of its own for this, so the caller must not hold ours. */
    private static void wake(List<CredentialUsage.Waiter> waiters) {
        waiters.forEach(waiter -> waiter.wake().run());
    }
}
