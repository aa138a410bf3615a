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
import java.util.Set;
import java.util.function.Supplier;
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

    /** The Agents to wake when the current change is complete. */
    private final List<CredentialUsage.Waiter> due = new ArrayList<>();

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
        return decide(() -> {
            if (!share.credential().equals(credentials.get(uid))) {
                leave(uid);
            }
            credentials.put(uid, share.credential());
            var asking = new CredentialUsage.Waiter(uid, agent.getMetadata().getCreationTimestamp(), wake);
            return reserve(usageOf(share), asking, share.writes());
        });
    }

    private Optional<Wait> reserve(CredentialUsage usage, CredentialUsage.Waiter asking, int writes) {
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
        dequeueAndWakeNext(usage, asking.uid());
        return Optional.empty();
    }

    /** Gives back the run's share. Call it only if the Agent certainly has no Job. */
    public void release(Agent agent) {
        update(() -> leave(agent.getMetadata().getUid()));
    }

    public void agentChanged(Agent agent, boolean exists) {
        if (limits == null) {
            return;
        }
        RateLimitShare share =
                agent.getStatus() == null ? null : agent.getStatus().rateLimit();
        if (share == null) {
            update(() -> notStarted(agent, exists));
        } else {
            update(() -> started(agent, exists, share));
        }
    }

    synchronized Set<String> knownCredentials() {
        return Set.copyOf(byCredential.keySet());
    }

    private void started(Agent agent, boolean exists, RateLimitShare share) {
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
            usage.first().filter(_ -> ended != null).ifPresent(due::add);
        }
    }

    /** An Agent that waits for something else must not hold up the queue. One that was deleted may have had a Job already. */
    private void notStarted(Agent agent, boolean exists) {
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
        dequeueAndWakeNext(usage, uid);
    }

    private void leave(String uid) {
        Optional.ofNullable(credentials.remove(uid)).map(byCredential::get).ifPresent(usage -> {
            usage.forget(uid);
            dequeueAndWakeNext(usage, uid);
        });
    }

    private void dequeueAndWakeNext(CredentialUsage usage, String uid) {
        usage.dequeue(uid);
        usage.first().ifPresent(due::add);
    }

    /** Each rotation of a token makes a new credential, so the unused ones are dropped whenever one is added. */
    private CredentialUsage usageOf(RateLimitShare share) {
        if (!byCredential.containsKey(share.credential())) {
            Instant now = clock.instant();
            byCredential
                    .entrySet()
                    .removeIf(known -> known.getValue().isUnused(now) && !credentials.containsValue(known.getKey()));
        }
        return byCredential.computeIfAbsent(share.credential(), _ -> new CredentialUsage(requireNonNull(limits)));
    }

    private void update(Runnable change) {
        decide(() -> {
            change.run();
            return Optional.empty();
        });
    }

    /** The Agents are woken outside the lock, because the framework takes a lock of its own for that. */
    private Optional<Wait> decide(Supplier<Optional<Wait>> change) {
        Optional<Wait> result;
        List<CredentialUsage.Waiter> toWake;
        synchronized (this) {
            result = change.get();
            toWake = List.copyOf(due);
            due.clear();
        }
        toWake.forEach(waiter -> waiter.wake().run());
        return result;
    }
}
