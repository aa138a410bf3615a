package dev.postern.operator.spawner.schedule;

import static java.util.stream.Collectors.toSet;

import dev.postern.client.repos.RepoDirectories;
import dev.postern.client.repos.RepoSelector;
import dev.postern.client.repos.SelectedRepos;
import dev.postern.common.RunFailure;
import dev.postern.crds.Reason;
import dev.postern.crds.RepoSelection;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.spawner.SpawnerRecipe;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.TriggerContext;
import dev.postern.operator.spawner.TriggerResult;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.repos.RepoScope;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts a scheduled run in each repository that a spawner selects. It lists them for each time, in the background. */
final class SelectionSchedule {

    private static final Duration RETRY = Duration.ofSeconds(30);

    private final TriggerContext context;
    private @Nullable Long checkedGeneration;
    private Health health = new Health.Unknown();
    private Instant retryAt = Instant.MIN;

    SelectionSchedule(TriggerContext context) {
        this.context = context;
    }

    /**
     * It also lists the repositories when the spec has changed, so that a mistake shows before the first scheduled time.
     *
     * @param due returns the time that has not had its runs, if there is one
     */
    TriggerResult reconcile(
            SpawnerStore store, RepoSelection selection, Supplier<Optional<Instant>> due, Duration untilNext) {
        AgentSpawner spawner = store.spawner();
        Instant now = context.clock().instant();
        context.background().take(spawner).ifPresent(result -> {
            health = result.health();
            retryAt = now.plus(result.recheckAfter());
        });
        if (context.background().isPending(spawner)) {
            return new TriggerResult(health, untilNext);
        }
        Long generation = spawner.getMetadata().getGeneration();
        boolean isEdited = !generation.equals(checkedGeneration);
        boolean hasFailed = health instanceof Health.Failure;
        if (!isEdited && hasFailed && now.isBefore(retryAt)) {
            return new TriggerResult(health, Duration.between(now, retryAt));
        }
        Optional<Instant> time = due.get();
        if (isEdited || hasFailed || time.isPresent()) {
            health = isEdited ? new Health.Unknown() : health;
            checkedGeneration = generation;
            context.background().takeOrStart(spawner, () -> listAndStart(store, selection, time));
        }
        return new TriggerResult(health, untilNext);
    }

    private TriggerResult listAndStart(SpawnerStore store, RepoSelection selection, Optional<Instant> time) {
        SelectedRepos selected;
        try {
            selected = select(store, selection);
        } catch (Rejection rejection) {
            return new TriggerResult(
                    Health.of(rejection),
                    rejection.reason() == Reason.LIMIT_EXCEEDED ? RepoSelector.RECHECK_SIZE : SpawnerRecipe.RECHECK);
        } catch (RunFailure e) {
            return new TriggerResult(Health.ofForge(e, e.explanation()), Health.retryAfter(e, RETRY));
        }
        try {
            if (store.spec().issues() == null) {
                store.updateStatus(status -> status.withSelection(
                        SpawnerStatus.Selection.of(selected.all().size(), selected.problems(), List.of())));
            }
            time.ifPresent(due -> start(store, selected.usable(), due));
        } catch (KubernetesClientException e) {
            return new TriggerResult(
                    new Health.Transient(Reason.OPERATOR_ERROR, RunFailure.describe(e)),
                    RETRY.multipliedBy(selected.requests()));
        }
        return selected.obstacleToAll()
                .map(obstacle -> new TriggerResult(
                        new Health.Permanent(obstacle.reason(), obstacle.message()),
                        RETRY.multipliedBy(selected.requests() + 1L)))
                .orElse(TriggerResult.IDLE);
    }

    private SelectedRepos select(SpawnerStore store, RepoSelection selection) throws Rejection, RunFailure {
        SpawnerRecipe recipe = new SpawnerRecipe(context, store);
        RepoScope scope = recipe.planner()
                .scope(recipe.resolve(store.newAgent("sample", new AgentSource.Scheduled())), selection);
        try (RepoDirectories directories = recipe.directories(scope, TokenPermissions.READ_PULL_REQUESTS)) {
            return RepoSelector.select(directories, scope, selection);
        }
    }

    /**
     * Each name follows from the time and the repository, so repeating this after a crash creates no second Agent. A quota can refuse further
     * Agents until history has deleted the first ones, so after a refusal it stores how far it came.
     */
    private static void start(SpawnerStore store, List<SelectedRepos.Repo> repos, Instant time) {
        Set<String> busy = store.spec().concurrencyPolicy() == SpawnerSpec.ConcurrencyPolicy.FORBID
                ? store.cachedUnfinishedAgents()
                        .filter(agent -> AgentSource.of(agent) instanceof AgentSource.Scheduled)
                        .flatMap(agent -> Stream.ofNullable(agent.getSpec().repo()))
                        .collect(toSet())
                : Set.of();
        String doneUpTo = Optional.ofNullable(store.status().scheduleProgress())
                .filter(progress -> progress.time().equals(time.toString()))
                .map(SpawnerStatus.ScheduleProgress::lastRepositoryId)
                .orElse("");
        List<SelectedRepos.Repo> left = repos.stream()
                .filter(repo -> repo.id().compareTo(doneUpTo) > 0
                        && !busy.contains(repo.name().toString()))
                .sorted(Comparator.comparing(SelectedRepos.Repo::id))
                .toList();
        for (int index = 0; index < left.size(); index++) {
            try {
                create(store, left.get(index), time);
            } catch (KubernetesClientException e) {
                var progress = new SpawnerStatus.ScheduleProgress(
                        time.toString(),
                        index == 0 ? doneUpTo : left.get(index - 1).id());
                store.updateStatus(status -> status.withScheduleProgress(progress));
                throw e;
            }
        }
        store.updateStatus(status -> status.with()
                .lastAgent(left.isEmpty() ? status.lastAgent() : agentName(store, left.getLast(), time))
                .lastScheduleTime(time.toString())
                .scheduleProgress(null)
                .build());
    }

    private static void create(SpawnerStore store, SelectedRepos.Repo repo, Instant time) {
        Agent agent = store.newAgent(agentName(store, repo, time), new AgentSource.Scheduled());
        agent.setSpec(agent.getSpec().withRepo(repo.name().toString()));
        store.create(agent);
    }

    private static String agentName(SpawnerStore store, SelectedRepos.Repo repo, Instant time) {
        return ObjectNames.forRepo(ScheduleTrigger.agentName(store, time), repo.name(), repo.id());
    }
}
