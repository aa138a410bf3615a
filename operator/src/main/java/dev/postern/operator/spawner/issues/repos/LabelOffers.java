package dev.postern.operator.spawner.issues.repos;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.forge.RepoDirectory;
import dev.postern.operator.spawner.SpawnerStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Creates the label that starts a run in each repository that lacks it. On GitHub that is a write like any other, so it is done slowly. */
final class LabelOffers {

    private static final int PER_POLL = 20;
    private static final Duration PACE_WITH_RATE_LIMITS = Duration.ofMinutes(1);

    private final RepoPollers pollers;
    private final Clock clock;
    private final Set<String> offered = new HashSet<>();

    /** Each label moves this on by the pace, and none is created while it is in the future. */
    private Instant paidUntil = Instant.MIN;

    LabelOffers(RepoPollers pollers, Clock clock) {
        this.pollers = pollers;
        this.clock = clock;
    }

    /** The first are created at once. A repository gets one attempt, and its failure shows when an issue there is polled. */
    void offer(SpawnerStore store, RepoScanner scanner) throws RunFailure {
        Instant now = clock.instant();
        paidUntil = Collections.max(List.of(paidUntil, now.minus(PACE_WITH_RATE_LIMITS.multipliedBy(PER_POLL))));
        String label = requireNonNull(store.spec().issues()).label();
        List<ServedRepo> lacking = scanner.served().stream()
                .filter(repo -> scanner.activityOf(repo)
                                .filter(RepoDirectory.IssueActivity::lacksLabel)
                                .isPresent()
                        && !offered.contains(repo.key() + " " + label))
                .limit(PER_POLL)
                .toList();
        for (ServedRepo repo : lacking) {
            if (repo.target().hasRateLimits()) {
                if (paidUntil.plus(PACE_WITH_RATE_LIMITS).isAfter(now)) {
                    return;
                }
                paidUntil = paidUntil.plus(PACE_WITH_RATE_LIMITS);
            }
            pollers.run(store, repo, RepoWorker.Task.OFFER_LABEL);
            offered.add(repo.key() + " " + label);
        }
    }
}
