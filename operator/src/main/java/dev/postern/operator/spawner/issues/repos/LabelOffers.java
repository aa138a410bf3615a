package dev.postern.operator.spawner.issues.repos;

import dev.postern.common.RunFailure;
import dev.postern.forge.RepoDirectory;
import dev.postern.operator.spawner.SpawnerStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Creates the label that starts a run in each repository that lacks it. On GitHub that is a write like any other, so it is done slowly. */
final class LabelOffers {

    private static final int PER_POLL = 20;
    private static final Duration PACE_WITH_RATE_LIMITS = Duration.ofMinutes(1);

    private static final Duration RETRY = Duration.ofMinutes(30);

    private final RepoPollers pollers;
    private final Clock clock;

    /** By repository and label, when to offer it again. */
    private final Map<String, Instant> nextOffers = new HashMap<>();

    /** Each new label moves this on by the pace, and none is created if that would move it into the future. */
    private Instant lastPacedWrite = Instant.MIN;

    LabelOffers(RepoPollers pollers, Clock clock) {
        this.pollers = pollers;
        this.clock = clock;
    }

    /** The first are created at once. A failure shows in the status only when an issue there is polled. */
    void offer(SpawnerStore store, RepoScanner scanner) throws RunFailure {
        Instant now = clock.instant();
        lastPacedWrite =
                Collections.max(List.of(lastPacedWrite, now.minus(PACE_WITH_RATE_LIMITS.multipliedBy(PER_POLL))));
        String label = store.issueSettings().label();
        List<ServedRepo> lacking = scanner.served().stream()
                .filter(repo -> scanner.activityOf(repo)
                                .filter(RepoDirectory.IssueActivity::lacksLabel)
                                .isPresent()
                        && now.isAfter(nextOffers.getOrDefault(repo.key() + " " + label, Instant.MIN)))
                .limit(PER_POLL)
                .toList();
        for (ServedRepo repo : lacking) {
            if (repo.target().hasRateLimits()) {
                if (lastPacedWrite.plus(PACE_WITH_RATE_LIMITS).isAfter(now)) {
                    return;
                }
                lastPacedWrite = lastPacedWrite.plus(PACE_WITH_RATE_LIMITS);
            }
            nextOffers.put(
                    repo.key() + " " + label,
                    pollers.run(store, repo, RepoWorker.Task.OFFER_LABEL) ? Instant.MAX : now.plus(RETRY));
        }
    }
}
