package dev.postern.operator.spawner.issues.repos;

import dev.postern.common.RunFailure;
import dev.postern.crds.Reason;
import dev.postern.forge.http.RepositoryNotFound;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.planner.run.ForgeTarget;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of one repository, each on a thread of its own, so that one which hangs does not hold up the other repositories. After a
 * failure, the repository is left alone for a growing time.
 */
final class RepoPoller {

    /** A task that takes longer goes on in the background. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(3);

    /** For a repository that has proved slow but working. It would otherwise lose each turn to a quicker one. */
    private static final Duration MAX_WAIT_IF_SLOW = Duration.ofMinutes(1);

    private static final Duration MAX_BACKOFF = Duration.ofMinutes(10);

    private final RepoWorker worker;
    private final Clock clock;
    private @Nullable Running running;
    private boolean isSlow;
    private int failures;
    private Instant retryAt = Instant.MIN;
    private volatile Health.@Nullable Failure failure;

    private record Running(FutureTask<Boolean> task, Thread thread, SpawnerStore store, Duration interval) {}

    RepoPoller(RepoWorker worker, Clock clock) {
        this.worker = worker;
        this.clock = clock;
    }

    /** The failure of the latest task that has ended. */
    Optional<Health.Failure> failure() {
        return Optional.ofNullable(failure);
    }

    boolean isBusy() {
        return running != null && !running.task().isDone();
    }

    /**
     * Returns whether the task has succeeded. It does not run while an earlier one does, or during a backoff.
     *
     * @param interval the first backoff
     * @throws RunFailure only for a rate limit or a rejected credential, which concern all repositories
     */
    boolean run(SpawnerStore store, ForgeTarget target, RepoWorker.Task task, Duration interval) throws RunFailure {
        if (running != null && running.task().isDone()) {
            collect(running);
            isSlow = failure == null;
        }
        if (running != null || clock.instant().isBefore(retryAt)) {
            return false;
        }
        FutureTask<Boolean> future = new FutureTask<>(() -> {
            worker.run(store, target, task);
            return true;
        });
        Running started = new Running(future, Thread.ofVirtual().start(future), store, interval);
        running = started;
        try {
            return started.thread().join(isSlow ? MAX_WAIT_IF_SLOW : MAX_WAIT) && collect(started);
        } catch (InterruptedException e) {
            future.cancel(true);
            Thread.currentThread().interrupt();
            throw new RunFailure("the poll was interrupted", e);
        }
    }

    void runToEnd(SpawnerStore store, ForgeTarget target, RepoWorker.Task task) throws RunFailure {
        try {
            worker.run(store, target, task);
        } catch (TransientFailure e) {
            throw new TransientFailure(worker.mask(e.explanation()), e.retryAfter());
        } catch (RunFailure e) {
            throw new RunFailure(worker.mask(e.explanation()));
        }
    }

    private boolean collect(Running ended) throws RunFailure {
        running = null;
        if (ended.task().state() != Future.State.FAILED) {
            reset();
            return ended.task().state() == Future.State.SUCCESS;
        }
        switch (ended.task().exceptionNow()) {
            case Unauthorized e -> throw new Unauthorized(worker.mask(e.explanation()));
            case TransientFailure e
            when e.retryAfter().isPositive() ->
                throw new TransientFailure(worker.mask(e.explanation()), e.retryAfter());
            // The cause may lie in one issue, and the others must still be followed and stopped in time.
            case RunFailure e
            when !(e instanceof TransientFailure || e instanceof RepositoryNotFound)
                    && !ended.store().status().issues().isEmpty() ->
                failure = Health.ofForge(e, worker.mask(e.explanation()));
            case RunFailure e -> backOff(Health.ofForge(e, worker.mask(e.explanation())), ended.interval());
            case RepoStore.TurnLost _ -> {}
            case KubernetesClientException e when e.getCode() == HttpURLConnection.HTTP_CONFLICT -> throw e;
            case Throwable e ->
                backOff(
                        new Health.Transient(Reason.OPERATOR_ERROR, worker.mask(RunFailure.describe(e))),
                        ended.interval());
        }
        return false;
    }

    private void backOff(Health.Failure cause, Duration first) {
        failure = cause;
        isSlow = false;
        retryAt = clock.instant()
                .plus(Collections.min(List.of(first.multipliedBy(1L << Math.min(failures++, 10)), MAX_BACKOFF)));
    }

    /** The next task runs without delay. */
    void reset() {
        failure = null;
        failures = 0;
        retryAt = Instant.MIN;
    }

    /** Ends the task in progress, and revokes an App's token. */
    void close() {
        if (running != null) {
            running.task().cancel(true);
            try {
                running.thread().join();
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                return;
            }
            running = null;
        }
        worker.close();
    }
}
