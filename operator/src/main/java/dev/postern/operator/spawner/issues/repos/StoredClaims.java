package dev.postern.operator.spawner.issues.repos;

import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.crds.Reason;
import dev.postern.crds.spawner.SpawnerStatus.RepoIssues;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.DeferredFailure;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.run.ForgeTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Completes the claims in {@code status.repos} where no new run may start. It finds each repository by its entry in the status. */
final class StoredClaims {
    private final RepoPollers pollers;

    /** The keys of the repositories with an entry that the latest list has left out. */
    private Set<String> absent = Set.of();

    StoredClaims(RepoPollers pollers) {
        this.pollers = pollers;
    }

    /**
     * A list can miss a repository while another is deleted, so the claims that wait are ended only when a second list misses it too. Those of a
     * named repository that the credential cannot reach stay.
     *
     * @param listed whether this poll has listed the repositories
     */
    void followDropped(SpawnerStore store, RepoScanner current, boolean listed) throws RunFailure {
        Set<String> served = current.served().stream().map(ServedRepo::key).collect(toSet());
        Set<String> absentBefore = absent;
        if (listed) {
            Set<String> unreachable = current.selection().all().stream()
                    .filter(repo -> repo.obstacle() != null
                            && Set.of(Reason.FORGE_REFUSED, Reason.REPO_NOT_FOUND)
                                    .contains(repo.obstacle().reason()))
                    .map(repo -> repo.name().toString().toLowerCase(Locale.ROOT))
                    .collect(toSet());
            absent = store.status().repos().stream()
                    .filter(entry ->
                            !unreachable.contains(entry.repository().name().toLowerCase(Locale.ROOT)))
                    .map(ServedRepo::keyOf)
                    .filter(key -> !served.contains(key))
                    .collect(toSet());
        }
        advance(
                store,
                key -> !served.contains(key),
                key -> listed && absentBefore.contains(key) && absent.contains(key));
    }

    /** Follows the runs in progress, and starts nothing. */
    void advanceAll(SpawnerStore store) throws RunFailure {
        advance(store, _ -> true, _ -> false);
    }

    /** The same, and it also ends the claims that have no run. */
    void finishAll(SpawnerStore store) throws RunFailure {
        advance(store, _ -> true, _ -> true);
    }

    /** @param isGone whether to end the claims that have no run, and those that the forge will never let the spawner complete */
    private void advance(SpawnerStore store, Predicate<String> isIncluded, Predicate<String> isGone) throws RunFailure {
        for (ServedRepo repo : stored(store)) {
            if (isIncluded.test(repo.key())) {
                pollers.run(store, repo, RepoWorker.Task.ADVANCE_CLAIMS);
                if (isGone.test(repo.key())) {
                    endClaims(store, repo);
                }
            }
        }
    }

    private void endClaims(SpawnerStore store, ServedRepo repo) {
        RepoIssues entry = repo.entryIn(store.status());
        boolean cannotComplete = pollers.failureOf(repo.key())
                        .filter(Health.Permanent.class::isInstance)
                        .isPresent()
                && RepoPollers.agentsAtWork(entry, store) == 0;
        entry.issues().stream()
                .filter(claim -> cannotComplete || !claim.hasRun())
                .forEach(claim -> Claims.remove(pollers.view(store, repo, null), claim));
        store.updateStatus(status -> repo.entryIn(status).issues().isEmpty() ? repo.withoutEntry(status) : status);
    }

    void abandonAll(SpawnerStore store) throws RunFailure {
        pollers.interrupt();
        DeferredFailure failure = new DeferredFailure();
        for (ServedRepo repo : stored(store)) {
            failure.attempt(() -> pollers.runToEnd(store, repo, RepoWorker.Task.ABANDON_CLAIMS));
        }
        failure.rethrow();
    }

    private static List<ServedRepo> stored(SpawnerStore store) throws RunFailure {
        List<ServedRepo> repos = new ArrayList<>();
        try {
            for (RepoIssues entry : store.status().repos()) {
                repos.add(new ServedRepo(
                        entry.id(),
                        ForgeTarget.of(entry.repository(), store.spec().parameters())));
            }
        } catch (Rejection e) {
            throw new RunFailure(e.explanation());
        }
        return repos;
    }
}
