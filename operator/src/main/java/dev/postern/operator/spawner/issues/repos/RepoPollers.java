package dev.postern.operator.spawner.issues.repos;

import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.crds.spawner.SpawnerStatus.RepoIssues;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.spawner.SpawnerStore;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The pollers of the repositories that have work or a failure. The others take no memory, and have no token. */
final class RepoPollers {

    private final Supplier<RepoWorker> workers;
    private final Clock clock;
    private final Map<String, RepoPoller> byKey = new ConcurrentHashMap<>();

    RepoPollers(Supplier<RepoWorker> workers, Clock clock) {
        this.workers = workers;
        this.clock = clock;
    }

    /** Returns whether the task has succeeded. */
    boolean run(SpawnerStore store, ServedRepo repo, RepoWorker.Task task) throws RunFailure {
        return run(view(store, repo, null), repo, task);
    }

    boolean run(RepoStore view, ServedRepo repo, RepoWorker.Task task) throws RunFailure {
        Duration interval = Duration.ofSeconds(view.issueSettings().pollSeconds());
        return pollerOf(repo).run(view, repo.target(), task, interval);
    }

    /** Runs a task on this thread, whatever has failed before. */
    void runToEnd(SpawnerStore store, ServedRepo repo, RepoWorker.Task task) throws RunFailure {
        pollerOf(repo).runToEnd(view(store, repo, null), repo.target(), task);
    }

    private RepoPoller pollerOf(ServedRepo repo) {
        return byKey.computeIfAbsent(repo.key(), _ -> new RepoPoller(workers.get(), clock));
    }

    RepoStore view(SpawnerStore store, ServedRepo repo, @Nullable Runnable turn) {
        return new RepoStore(store, repo, turn, status -> runsIn(status, store));
    }

    /** A repository that fails cannot complete its claims, so only its Agents that are at work take a place. */
    int runsIn(SpawnerStatus status, SpawnerStore store) {
        return Math.toIntExact(status.repos().stream()
                .mapToLong(entry -> failureOf(ServedRepo.keyOf(entry)).isPresent()
                        ? agentsAtWork(entry, store)
                        : ServedRepo.runsOf(entry))
                .sum());
    }

    static long agentsAtWork(RepoIssues entry, SpawnerStore store) {
        Set<String> claimed = entry.issues().stream().map(Claim::agent).collect(toSet());
        return store.cachedUnfinishedAgents()
                .filter(agent -> !agent.awaitsRelease()
                        && claimed.contains(agent.getMetadata().getName()))
                .count();
    }

    Optional<Health.Failure> failureOf(String key) {
        return Optional.ofNullable(byKey.get(key)).flatMap(RepoPoller::failure);
    }

    boolean anyIsBusy() {
        return byKey.values().stream().anyMatch(RepoPoller::isBusy);
    }

    /** Ends the backoffs, for example because the spec has changed. */
    void reset() {
        byKey.values().forEach(RepoPoller::reset);
    }

    void closeAllBut(Set<String> keys) {
        byKey.entrySet().removeIf(poller -> {
            boolean isIdle =
                    !keys.contains(poller.getKey()) && !poller.getValue().isBusy();
            if (isIdle) {
                poller.getValue().close();
            }
            return isIdle;
        });
    }

    /** Ends the tasks in progress, but keeps the pollers. */
    void interrupt() {
        byKey.values().stream().filter(RepoPoller::isBusy).forEach(RepoPoller::close);
    }

    void close() {
        byKey.values().forEach(RepoPoller::close);
        byKey.clear();
    }
}
