package dev.postern.operator.spawner.issues;

import static java.util.Objects.requireNonNullElse;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.postern.common.RunFailure;
import dev.postern.crds.Reason;
import dev.postern.crds.RepoSelection;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.forge.http.TransientFailure;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.spawner.SpawnerRecipe;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.TriggerContext;
import dev.postern.operator.spawner.TriggerResult;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.RunStarter;
import dev.postern.operator.spawner.issues.repos.RepoWorker;
import dev.postern.operator.spawner.issues.repos.SelectionPoller;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.run.ForgeTarget;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does all of one spawner's work that calls its forge: finds the repositories, runs the worker there, and classifies what
 * went wrong. Its methods block, and they run one at a time.
 */
final class IssuePoller {
    private static final Logger LOG = LoggerFactory.getLogger(IssuePoller.class);

    /** A write that loses a race succeeds on the next attempt, and is not worth a condition. */
    private static final int UNREPORTED_ERRORS = 2;

    private static final Duration FIRST_BACKOFF = Duration.ofMillis(500);
    private static final int MAX_BACKOFF_DOUBLINGS = 6;

    private static final RetryPolicy<Object> CLEAN_UP_RETRY = RetryPolicy.builder()
            .handle(TransientFailure.class, KubernetesClientException.class)
            .withMaxRetries(-1)
            .withDelay(Duration.ofSeconds(5))
            .withMaxDuration(Duration.ofMinutes(2))
            .build();

    private final TriggerContext context;
    private final ForgeConnection connection;
    private final SelectionPoller selection;
    private int consecutiveErrors;
    private boolean spawnerDeleted;

    /** The limit also applies to a poll that is started early, such as after an edit of the spec. */
    private @Nullable RateLimit rateLimit;

    private record RateLimit(Instant until, String message) {}

    IssuePoller(TriggerContext context) {
        this.context = context;
        this.connection = new ForgeConnection(context.forges(), context.clock());
        this.selection = new SelectionPoller(context, () -> new ForgeConnection(context.forges(), context.clock()));
    }

    /** Claims that remain after {@code issues} was removed from the spec are still completed. */
    static boolean hasWork(SpawnerStore store) {
        return store.spec().issues() != null
                || !store.status().issues().isEmpty()
                || !store.status().repos().isEmpty();
    }

    synchronized TriggerResult poll(SpawnerStore store) {
        try {
            TriggerResult result = pollUnlessRateLimited(store);
            consecutiveErrors = 0;
            return result;
        } catch (RuntimeException e) {
            return retryWithBackoff(store, e);
        }
    }

    /** Tells the issues of a deleted spawner that their work has ended, and revokes its token. */
    synchronized void cleanUp(SpawnerStore store) {
        spawnerDeleted = true;
        try {
            Failsafe.with(CLEAN_UP_RETRY).run(() -> {
                runOnClaimedRepository(store, RepoWorker.Task.ABANDON_CLAIMS);
                selection.abandonClaims(store);
            });
        } catch (RuntimeException e) {
            LOG.warn(
                    "Could not update the issues of the deleted AgentSpawner {}, so remove their working label by hand: {}",
                    Cache.metaNamespaceKeyFunc(store.spawner()),
                    describe(e instanceof FailsafeException ? requireNonNullElse(e.getCause(), e) : e));
        } finally {
            connection.close();
            selection.close();
        }
    }

    private TriggerResult pollUnlessRateLimited(SpawnerStore store) {
        if (spawnerDeleted || !hasWork(store)) {
            connection.close();
            selection.close();
            return TriggerResult.IDLE;
        }
        if (rateLimit != null && context.clock().instant().isBefore(rateLimit.until())) {
            return waitFor(rateLimit);
        }
        Duration interval = Duration.ofSeconds(store.issueSettings().pollSeconds());
        try {
            RepoSelection repos = store.spec().repos();
            SpawnerSpec.Issues issues = store.spec().issues();
            if (store.spawner().specFault().isPresent()) {
                // The field that could not be read may be repos.
                runOnClaimedRepository(store, RepoWorker.Task.ADVANCE_CLAIMS);
                selection.advanceClaims(store);
            } else if (repos != null && issues != null) {
                return pollSelection(store, repos, issues);
            } else if (leaveSelection(store)) {
                pollRecipeRepository(store);
            }
            return TriggerResult.healthy(interval);
        } catch (Rejection rejection) {
            return new TriggerResult(Health.of(rejection), SpawnerRecipe.RECHECK);
        } catch (RunFailure failure) {
            return classify(failure, interval);
        }
    }

    private TriggerResult pollSelection(SpawnerStore store, RepoSelection repos, SpawnerSpec.Issues issues)
            throws Rejection, RunFailure {
        if (store.status().repository() != null) {
            if (!leaveClaimedRepository(store)) {
                return TriggerResult.healthy(Duration.ofSeconds(issues.pollSeconds()));
            }
            connection.close();
            store.updateStatus(status -> status.withRepository(null));
        }
        CommentSettings.record(store, context.clock().instant());
        return selection.poll(store, repos, issues);
    }

    /** Completes the runs in the repositories that were selected, and returns whether none is left. */
    private boolean leaveSelection(SpawnerStore store) throws RunFailure {
        selection.finishClaims(store);
        if (store.status().repository() == null) {
            store.updateStatus(status -> status.withCommands(null).withEnabledAt(null));
        }
        return store.status().repos().isEmpty();
    }

    /** Completes the runs in the repository that the status names, and returns whether none is left. */
    private boolean leaveClaimedRepository(SpawnerStore store) throws Rejection, RunFailure {
        runOnClaimedRepository(store, RepoWorker.Task.ADVANCE_CLAIMS);
        store.status().issues().stream().filter(claim -> !claim.hasRun()).forEach(claim -> Claims.remove(store, claim));
        store.updateStatus(status -> status.withCommands(null).withEnabledAt(null));
        return store.status().issues().isEmpty();
    }

    /** Existing claims are always completed in the repository where they were made, whatever has become of the recipe. */
    private void pollRecipeRepository(SpawnerStore store) throws Rejection, RunFailure {
        ForgeTarget target;
        try {
            target = recipeRepository(store);
        } catch (Rejection rejection) {
            runOnClaimedRepository(store, RepoWorker.Task.ADVANCE_CLAIMS);
            throw rejection;
        }
        SpawnerStatus.Repository current = target.toStatus();
        SpawnerStatus.Repository earlier = store.status().repository();
        if (earlier != null && !earlier.isSameAs(current) && !leaveClaimedRepository(store)) {
            return;
        }
        store.updateStatus(status ->
                status.withRepository(current).withSelection(store.spec().repos() == null ? null : status.selection()));
        connection.run(store, target, RepoWorker.Task.POLL);
    }

    private ForgeTarget recipeRepository(SpawnerStore store) throws Rejection {
        SpawnerRecipe recipe = new SpawnerRecipe(context, store);
        return recipe.planner()
                .issueTarget(recipe.resolve(RunStarter.newAgent(store, "sample", AgentSource.Issue.SAMPLE, null)));
    }

    /** Runs the task on the repository that the status names, if there are claims in it. */
    private void runOnClaimedRepository(SpawnerStore store, RepoWorker.Task task) throws Rejection, RunFailure {
        SpawnerStatus.Repository repository = store.status().repository();
        if (repository != null && !store.status().issues().isEmpty()) {
            connection.run(store, ForgeTarget.of(repository, store.spec().parameters()), task);
        }
    }

    private TriggerResult classify(RunFailure failure, Duration interval) {
        String message = connection.mask(failure.explanation());
        if (failure instanceof TransientFailure limited && limited.retryAfter().isPositive()) {
            rateLimit = new RateLimit(context.clock().instant().plus(limited.retryAfter()), message);
            return waitFor(rateLimit);
        }
        return new TriggerResult(Health.ofForge(failure, message), interval);
    }

    private TriggerResult waitFor(RateLimit limit) {
        return new TriggerResult(
                new Health.Waiting(Reason.RATE_LIMITED, limit.message()),
                Duration.between(context.clock().instant(), limit.until()));
    }

    /** The usual cause is a write conflict, or an API server that is down or rejects an Agent. */
    private TriggerResult retryWithBackoff(SpawnerStore store, RuntimeException error) {
        Duration backoff = FIRST_BACKOFF.multipliedBy(1L << Math.min(consecutiveErrors, MAX_BACKOFF_DOUBLINGS));
        consecutiveErrors++;
        if (consecutiveErrors <= UNREPORTED_ERRORS) {
            return TriggerResult.unknown(backoff);
        }
        LOG.warn(
                "Polling the issues of {} failed, and will be retried",
                Cache.metaNamespaceKeyFunc(store.spawner()),
                error);
        return new TriggerResult(new Health.Transient(Reason.OPERATOR_ERROR, describe(error)), backoff);
    }

    private String describe(Throwable error) {
        return connection.mask(RunFailure.describe(error));
    }
}
