package dev.postern.operator.spawner.issues;

import static java.util.Objects.requireNonNullElse;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.postern.client.ClusterCatalog;
import dev.postern.common.RunFailure;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import dev.postern.operator.spawner.Health;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.TriggerContext;
import dev.postern.operator.spawner.TriggerResult;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.RunStarter;
import dev.postern.planner.Planner;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.Catalog;
import dev.postern.planner.request.ReferenceResolver;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ForgeTarget;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does all of one spawner's work that calls its forge: finds the repository, runs the worker there, and classifies what
 * went wrong. Its methods block, and they run one at a time.
 */
final class IssuePoller {
    private static final Logger LOG = LoggerFactory.getLogger(IssuePoller.class);

    private static final String STATION_REF = "stationRef";

    /** A change of the recipe does not cause a reconcile, so one that is missing or invalid is checked periodically. */
    private static final Duration RECHECK_RECIPE = Duration.ofSeconds(5);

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
    private int consecutiveErrors;
    private boolean spawnerDeleted;

    /** The limit also applies to a poll that is started early, such as after an edit of the spec. */
    private @Nullable RateLimit rateLimit;

    private record RateLimit(Instant until, String message) {}

    IssuePoller(TriggerContext context) {
        this.context = context;
        this.connection = new ForgeConnection(context.forges(), context.clock());
    }

    /** Claims that remain after {@code issues} was removed from the spec are still completed. */
    static boolean hasWork(SpawnerStore store) {
        return store.spec().issues() != null || !store.status().issues().isEmpty();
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
            Failsafe.with(CLEAN_UP_RETRY).run(() -> runOnClaimedRepository(store, IssueWorker::abandonClaims));
        } catch (RuntimeException e) {
            LOG.warn(
                    "Could not update the issues of the deleted AgentSpawner {}, so remove their working label by hand: {}",
                    Cache.metaNamespaceKeyFunc(store.spawner()),
                    describe(e instanceof FailsafeException ? requireNonNullElse(e.getCause(), e) : e));
        } finally {
            connection.close();
        }
    }

    private TriggerResult pollUnlessRateLimited(SpawnerStore store) {
        if (spawnerDeleted || !hasWork(store)) {
            connection.close();
            return TriggerResult.IDLE;
        }
        if (rateLimit != null && context.clock().instant().isBefore(rateLimit.until())) {
            return waitFor(rateLimit);
        }
        Duration interval = Duration.ofSeconds(IssueWorker.settings(store).pollSeconds());
        try {
            pollRecipeRepository(store);
            return TriggerResult.healthy(interval);
        } catch (Rejection rejection) {
            return new TriggerResult(classify(rejection), RECHECK_RECIPE);
        } catch (RunFailure failure) {
            return classify(failure, interval);
        }
    }

    /** Existing claims are always completed in the repository where they were made, whatever has become of the recipe. */
    private void pollRecipeRepository(SpawnerStore store) throws Rejection, RunFailure {
        ForgeTarget target;
        try {
            target = recipeRepository(store);
        } catch (Rejection rejection) {
            runOnClaimedRepository(store, IssueWorker::advanceClaims);
            throw rejection;
        }
        SpawnerStatus.Repository current = target.toStatus();
        SpawnerStatus.Repository earlier = store.status().repository();
        if (earlier != null && !earlier.isSameAs(current)) {
            runOnClaimedRepository(store, IssueWorker::advanceClaims);
            store.status().issues().stream()
                    .filter(claim -> !claim.hasRun())
                    .forEach(claim -> Claims.remove(store, claim));
            store.updateStatus(status -> status.withCommands(null).withEnabledAt(null));
            if (!store.status().issues().isEmpty()) {
                return;
            }
        }
        store.updateStatus(status -> status.withRepository(current));
        connection.run(store, target, IssueWorker::poll);
    }

    /** Resolves the recipe as it would be for one of the spawner's Agents. */
    private ForgeTarget recipeRepository(SpawnerStore store) throws Rejection {
        Instant now = context.clock().instant();
        Agent sample = RunStarter.newAgent(store, "sample", AgentSource.Issue.SAMPLE, null);
        sample.getMetadata().setCreationTimestamp(now.toString());
        Catalog catalog =
                new ClusterCatalog(context.client(), sample.getMetadata().getNamespace());
        return switch (new ReferenceResolver(catalog, context.config().defaultStation(), now).resolve(sample)) {
            case ReferenceResolver.Found(RunRequest run) ->
                new Planner(context.config().pods())
                        .beside(spawnersOfNamespace(store))
                        .issueTarget(run);
            case ReferenceResolver.Unresolved unresolved ->
                throw new Rejection(unresolved.reason(), STATION_REF, unresolved.message());
        };
    }

    private static Stream<AgentSpawner> spawnersOfNamespace(SpawnerStore store) {
        String namespace = store.spawner().getMetadata().getNamespace();
        return Stream.concat(
                Stream.of(store.spawner()),
                store.cachedOtherSpawners()
                        .filter(other -> namespace.equals(other.getMetadata().getNamespace())));
    }

    /** Runs the task on the repository that the status names, if there are claims in it. */
    private void runOnClaimedRepository(SpawnerStore store, ForgeConnection.Task task) throws Rejection, RunFailure {
        SpawnerStatus.Repository repository = store.status().repository();
        if (repository != null && !store.status().issues().isEmpty()) {
            connection.run(store, ForgeTarget.of(repository, store.spec().parameters()), task);
        }
    }

    /** What {@code stationRef} refers to may still be on its way, as part of the same sync. */
    private static Health classify(Rejection rejection) {
        return rejection.field().equals(STATION_REF)
                ? new Health.Waiting(rejection.reason(), rejection.explanation())
                : new Health.Permanent(rejection.reason(), rejection.explanation());
    }

    private TriggerResult classify(RunFailure failure, Duration interval) {
        String message = connection.mask(failure.explanation());
        if (failure instanceof TransientFailure limited && limited.retryAfter().isPositive()) {
            rateLimit = new RateLimit(context.clock().instant().plus(limited.retryAfter()), message);
            return waitFor(rateLimit);
        }
        Health health = switch (failure) {
            case Unauthorized _ -> new Health.Permanent(Reason.BAD_CREDENTIAL, message);
            case TransientFailure _ -> new Health.Transient(Reason.FORGE_UNAVAILABLE, message);
            default -> new Health.Permanent(Reason.FORGE_REFUSED, message);
        };
        return new TriggerResult(health, interval);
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
