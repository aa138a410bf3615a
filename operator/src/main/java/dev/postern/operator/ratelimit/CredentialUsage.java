package dev.postern.operator.ratelimit;

import dev.postern.client.OperatorConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The runs that count against one credential's limits, and those that wait. Nobody knows when a run will write, so it counts from its start
 * until a limit's period has passed since its end. It is not thread-safe.
 */
final class CredentialUsage {
    static final Duration LONGEST_PERIOD = Duration.ofHours(1);

    /** An Agent's time of completion is cut to the second. */
    private static final Duration ROUNDING = Duration.ofSeconds(1);

    /** For a wait that only the end of a run can shorten. That end wakes the first in line anyway. */
    private static final Duration UNTIL_A_RUN_ENDS = Duration.ofMinutes(1);

    private final List<Limit> limits;
    private final Map<String, Use> uses = new HashMap<>();
    private final Map<String, Waiter> waitersByUid = new HashMap<>();
    private final NavigableSet<Waiter> waiters =
            new TreeSet<>(Comparator.comparing(Waiter::created).thenComparing(Waiter::uid));

    private record Limit(Duration period, int max, IntUnaryOperator amountForWrites) {}

    /** @param ended null while the run is in progress */
    private record Use(int writes, @Nullable Instant ended) {
        Instant countsUntil(Duration period) {
            return ended == null ? Instant.MAX : ended.plus(period).plus(ROUNDING);
        }
    }

    record Waiter(String uid, String created, Runnable wake) {}

    CredentialUsage(OperatorConfig.RateLimits settings) {
        limits = List.of(
                new Limit(Duration.ofMinutes(1), settings.writesPerMinute(), writes -> writes),
                new Limit(LONGEST_PERIOD, settings.writesPerHour(), writes -> writes),
                new Limit(LONGEST_PERIOD, settings.runsPerHour(), _ -> 1));
    }

    boolean counts(String uid) {
        return uses.containsKey(uid);
    }

    /** @param ended null while the run is in progress */
    void count(String uid, int writes, @Nullable Instant ended) {
        uses.put(uid, new Use(writes, ended));
    }

    void endIfCounted(String uid, Instant now) {
        uses.computeIfPresent(uid, (_, use) -> new Use(use.writes(), now));
    }

    void forget(String uid) {
        uses.remove(uid);
    }

    void enqueue(Waiter waiter) {
        dequeue(waiter.uid());
        waitersByUid.put(waiter.uid(), waiter);
        waiters.add(waiter);
    }

    void dequeue(String uid) {
        Optional.ofNullable(waitersByUid.remove(uid)).ifPresent(waiters::remove);
    }

    Optional<Waiter> first() {
        return waiters.stream().findFirst();
    }

    /** Whether no run waits, and none counts any more. */
    boolean isUnused(Instant now) {
        forgetExpired(now);
        return uses.isEmpty() && waiters.isEmpty();
    }

    private void forgetExpired(Instant now) {
        uses.values().removeIf(use -> !use.countsUntil(LONGEST_PERIOD).isAfter(now));
    }

    /** Returns how long to wait before asking again; zero if a run with these writes fits now. */
    Duration waitFor(int writes, Instant now) {
        forgetExpired(now);
        return limits.stream()
                .map(limit -> waitFor(limit, writes, now))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** A run that exceeds a limit by itself starts when nothing else counts. */
    private Duration waitFor(Limit limit, int writes, Instant now) {
        int wanted = Math.min(limit.amountForWrites().applyAsInt(writes), limit.max());
        int used = 0;
        Instant firstExpiry = Instant.MAX;
        for (Use use : uses.values()) {
            int amount = limit.amountForWrites().applyAsInt(use.writes());
            Instant until = use.countsUntil(limit.period());
            if (amount > 0 && until.isAfter(now)) {
                used += amount;
                firstExpiry = until.isBefore(firstExpiry) ? until : firstExpiry;
            }
        }
        if (used + wanted <= limit.max()) {
            return Duration.ZERO;
        }
        return firstExpiry.equals(Instant.MAX) ? UNTIL_A_RUN_ENDS : Duration.between(now, firstExpiry);
    }
}
