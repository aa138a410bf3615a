package dev.postern.operator.spawner.issues.repos;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerStatus.RepoIssues;
import dev.postern.forge.RepoDirectory.IssueActivity;
import dev.postern.operator.spawner.SpawnerStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Polls the repositories that have something to do, and shares {@code maxConcurrentRuns} among them. A free place goes to the repository with the
 * fewest runs, and among those to the one that has waited longest for its last.
 */
final class PollOrder {

    /** So many repositories that show no news are polled each time, in turn. GitHub allows about 900 requests a minute. */
    private static final int ROUTINE_POLLS = 50;

    private final RepoPollers pollers;
    private final Map<String, Turns> turnsByKey = new HashMap<>();
    private final AtomicLong sequence = new AtomicLong();

    private static final class Turns {
        long lastPoll;

        /** A poll that goes on in the background sets it too. */
        volatile long lastStart;

        /** A turn starts nothing if, for example, the only label is an outsider's. */
        boolean lastTurnWasUnused;
    }

    /** @param hasNews whether it may have comments that have not been read */
    private record Candidate(
            ServedRepo repo, Turns turns, long runs, boolean hasWaitingClaims, boolean wantsRun, boolean hasNews) {}

    /** @param succeeded the keys of the repositories whose poll has succeeded */
    record Result(Set<String> active, Set<String> succeeded) {}

    PollOrder(RepoPollers pollers) {
        this.pollers = pollers;
    }

    /** @param since from when comments are unread; null if the spawner takes no commands */
    Result poll(SpawnerStore store, RepoScanner scanner, @Nullable Instant since) throws RunFailure {
        turnsByKey
                .keySet()
                .retainAll(scanner.served().stream().map(ServedRepo::key).collect(toSet()));
        Set<String> succeeded = new HashSet<>();
        Set<String> active = new HashSet<>();
        // Runs that have ended free their places first, so that every repository can compete for those places.
        for (Candidate candidate : candidates(store, scanner, since)) {
            active.add(candidate.repo().key());
            if (candidate.runs() > 0) {
                poll(store, candidate, false, succeeded);
            }
        }
        List<Candidate> candidates = candidates(store, scanner, since);
        Set<Candidate> routine = candidates.stream()
                .sorted(Comparator.comparingLong(candidate -> candidate.turns().lastPoll))
                .limit(ROUTINE_POLLS)
                .collect(toSet());
        Queue<Candidate> queue = new PriorityQueue<>(Comparator.comparingLong(Candidate::runs)
                .thenComparingLong(candidate -> candidate.turns().lastStart)
                .thenComparing(candidate -> candidate.repo().name()));
        queue.addAll(candidates);
        for (Candidate next = queue.poll(); next != null; next = queue.poll()) {
            boolean turn = store.mayStartRuns()
                    && pollers.runsIn(store.status(), store)
                            < store.issueSettings().maxConcurrentRuns();
            boolean isUnread = next.runs() == 0
                    && !succeeded.contains(next.repo().key())
                    && (next.hasNews() || routine.contains(next));
            boolean mayUseTurn = turn
                    && (next.wantsRun()
                            ? !next.turns().lastTurnWasUnused || routine.contains(next)
                            : next.hasWaitingClaims() && routine.contains(next));
            if ((isUnread || mayUseTurn) && poll(store, next, turn, succeeded)) {
                queue.add(new Candidate(next.repo(), next.turns(), next.runs() + 1, false, true, false));
            }
        }
        return new Result(active, succeeded);
    }

    /** Returns whether it has started a run. */
    private boolean poll(SpawnerStore store, Candidate candidate, boolean turn, Set<String> succeeded)
            throws RunFailure {
        Turns turns = candidate.turns();
        RepoStore view =
                pollers.view(store, candidate.repo(), turn ? () -> turns.lastStart = sequence.incrementAndGet() : null);
        boolean hasSucceeded = pollers.run(view, candidate.repo(), RepoWorker.Task.POLL);
        if (hasSucceeded) {
            succeeded.add(candidate.repo().key());
        }
        turns.lastPoll = sequence.incrementAndGet();
        turns.lastTurnWasUnused = turn && hasSucceeded && !view.hasStartedRun();

        return view.hasStartedRun();
    }

    private List<Candidate> candidates(SpawnerStore store, RepoScanner scanner, @Nullable Instant since) {
        Map<String, RepoIssues> entries =
                store.status().repos().stream().collect(toMap(ServedRepo::keyOf, entry -> entry, (first, _) -> first));
        List<Candidate> candidates = new ArrayList<>();
        for (ServedRepo repo : scanner.served()) {
            Optional<IssueActivity> activity = scanner.activityOf(repo);
            RepoIssues entry = entries.get(repo.key());
            List<Claim> claims = entry == null ? List.of() : entry.issues();
            // A repository for which the forge gave no answer is polled, which finds the cause.
            boolean wantsRun = activity.map(IssueActivity::labelled).orElse(true)
                    || claims.stream().anyMatch(Claim::wantsRun);
            boolean hasNews = since != null
                    && activity.filter(found -> !found.updated().isBefore(since))
                            .isPresent();
            if (entry != null || wantsRun || hasNews) {
                Turns turns = turnsByKey.computeIfAbsent(repo.key(), _ -> new Turns());
                turns.lastTurnWasUnused &= wantsRun;
                candidates.add(new Candidate(
                        repo,
                        turns,
                        claims.stream().filter(Claim::hasRun).count(),
                        claims.stream().anyMatch(claim -> !claim.hasRun()),
                        wantsRun,
                        hasNews));
            } else {
                Optional.ofNullable(turnsByKey.get(repo.key())).ifPresent(turns -> turns.lastTurnWasUnused = false);
            }
        }
        return candidates;
    }
}
