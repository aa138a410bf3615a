package dev.postern.operator.spawner.issues.repos;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.crds.RepoSelection;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.crds.spawner.SpawnerStatus.RepoIssues;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.TransientFailure;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.spawner.SpawnerRecipe;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.TriggerContext;
import dev.postern.operator.spawner.TriggerResult;
import dev.postern.operator.spawner.Watermark;
import dev.postern.operator.spawner.issues.claims.RunStarter;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.repos.RepoScope;
import dev.postern.planner.request.RunRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Does one poll of a spawner that has {@code repos}. Its methods block, and are called one at a time. */
public final class SelectionPoller implements AutoCloseable {

    private final TriggerContext context;
    private final RepoPollers pollers;
    private final PollOrder order;
    private final LabelOffers labels;
    private final StoredClaims storedClaims;
    private final Watermark watermark = new Watermark();
    private @Nullable RepoScanner scanner;
    private @Nullable ScannerInputs scannerInputs;

    private record ScannerInputs(RepoScope scope, SpawnerSpec spec) {}

    public SelectionPoller(TriggerContext context, Supplier<RepoWorker> workers) {
        this.context = context;
        this.pollers = new RepoPollers(workers, context.clock());
        this.storedClaims = new StoredClaims(pollers);
        this.order = new PollOrder(pollers);
        this.labels = new LabelOffers(pollers, context.clock());
    }

    /** Whatever goes wrong with the recipe or the selection, the runs in progress are still completed. */
    public TriggerResult poll(SpawnerStore store, RepoSelection selection, SpawnerSpec.Issues issues)
            throws Rejection, RunFailure {
        Duration interval = Duration.ofSeconds(issues.pollSeconds());
        Instant since = store.status().commands() == null
                ? null
                : Instant.parse(store.status().commands().since());
        List<RepoIssues> beforeScan = store.status().repos();
        RepoScanner current;
        boolean listed;
        boolean scanned;
        try {
            RepoScope scope = scopeOf(store, selection);
            current = scannerFor(store, scope);
            listed = current.listIfDue(scope, selection, interval);
            scanned = current.scanIfAllowed(issues.label(), since);
        } catch (Rejection | RunFailure e) {
            if (!(e instanceof TransientFailure limited && limited.retryAfter().isPositive())) {
                advanceClaims(store);
            }
            throw e;
        }
        if (!pollers.anyIsBusy()) {
            RunStarter.deleteOrphanedAgents(store);
        }
        storedClaims.followDropped(store, current, listed);
        PollOrder.Result result = order.poll(store, current, since);
        if (store.mayStartRuns()) {
            labels.offer(store, current);
        }
        StatusEntries entries = new StatusEntries(store, current, result);
        if (since == null) {
            entries.removeEmpty();
        } else if (scanned) {
            entries.advanceCommands(
                    since, beforeScan, watermark, context.clock().instant());
        }
        Health health = report(store, current);
        pollers.closeAllBut(Stream.concat(
                        result.active().stream(),
                        store.status().repos().stream().map(ServedRepo::keyOf))
                .collect(toSet()));
        return new TriggerResult(
                health, scanned ? interval : Collections.min(List.of(interval, current.untilNextScan())));
    }

    private RepoScope scopeOf(SpawnerStore store, RepoSelection selection) throws Rejection {
        SpawnerRecipe recipe = new SpawnerRecipe(context, store);
        RunRequest sample = recipe.resolve(RunStarter.newAgent(store, "sample", AgentSource.Issue.SAMPLE, null));
        RepoScope scope = recipe.planner().scope(sample, selection);
        recipe.planner().issueTarget(sample);
        return scope;
    }

    private RepoScanner scannerFor(SpawnerStore store, RepoScope scope) {
        ScannerInputs inputs = new ScannerInputs(scope, store.spec());
        if (scanner == null || !inputs.equals(scannerInputs)) {
            Optional.ofNullable(scanner).ifPresent(RepoScanner::close);
            scanner = new RepoScanner(
                    new SpawnerRecipe(context, store).directories(scope, TokenPermissions.READ_ISSUES),
                    scope.own(),
                    context.clock());
            scannerInputs = inputs;
            pollers.reset();
        }
        return scanner;
    }

    /** Follows the runs in progress, and starts nothing. */
    public void advanceClaims(SpawnerStore store) throws RunFailure {
        storedClaims.advanceAll(store);
    }

    /** For a spawner that no longer has {@code repos}. */
    public void finishClaims(SpawnerStore store) throws RunFailure {
        storedClaims.finishAll(store);
        if (store.status().repos().isEmpty()) {
            close();
        }
    }

    /** Tells the issues of a deleted spawner that their work has ended. */
    public void abandonClaims(SpawnerStore store) throws RunFailure {
        storedClaims.abandonAll(store);
    }

    /** The spawner is unhealthy only if it can serve none of its repositories. */
    private Health report(SpawnerStore store, RepoScanner current) {
        Map<ServedRepo, Health.Failure> failures = new HashMap<>();
        current.served()
                .forEach(repo -> pollers.failureOf(repo.key()).ifPresent(failure -> failures.put(repo, failure)));
        List<String> problems = Stream.concat(
                        current.selection().problems().stream(),
                        failures.entrySet().stream()
                                .map(failed -> Text.singleLine(failed.getKey().name() + ": "
                                        + failed.getValue().message())))
                .toList();
        store.updateStatus(status -> status.withSelection(SpawnerStatus.Selection.of(
                current.selection().all().size(),
                problems,
                status.commands() == null
                        ? List.of()
                        : current.served().stream()
                                .map(repo -> repo.target().toStatus())
                                .toList())));
        return current.selection()
                .obstacleToAll()
                .<Health>map(obstacle -> new Health.Permanent(obstacle.reason(), obstacle.message()))
                .orElseGet(() ->
                        failures.isEmpty() || failures.size() < current.served().size()
                                ? new Health.Healthy()
                                : requireNonNull(failures.get(current.served().getFirst())));
    }

    @Override
    public void close() {
        pollers.close();
        Optional.ofNullable(scanner).ifPresent(RepoScanner::close);
        scanner = null;
    }
}
