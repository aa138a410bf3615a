package dev.postern.operator.spawner;

import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.common.RunFailure;
import dev.postern.crds.FieldFault;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.operator.cache.CachedFields;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.reconcile.BackgroundCalls;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.reconcile.ReconcileTrigger;
import dev.postern.planner.run.PodSettings;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs each spawner's triggers, and reports their health in its conditions.
 *
 * <p>A spawner has no finalizer, so that it and its namespace can be deleted when no operator is running. Its triggers
 * clean up after the deletion instead, from the last state that the operator saw.
 */
@ControllerConfiguration(name = "postern-spawner")
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public final class SpawnerReconciler implements Reconciler<AgentSpawner> {
    /** A change of the status does not cause a reconcile, so a status that cannot be read is checked periodically. */
    private static final Duration RECHECK_STATUS = Duration.ofSeconds(5);

    /** A write that loses a race succeeds on the next attempt, and is not worth a condition. */
    private static final int UNREPORTED_RETRIES = 2;

    private static final Duration CLEAN_UP_ON_STOP = Duration.ofSeconds(5);

    private final KubernetesClient client;
    private final PodSettings settings;
    private final List<Registration> registrations = new ArrayList<>();
    private final ExecutorService cleanUps = Executors.newVirtualThreadPerTaskExecutor();
    private final ReconcileTrigger<AgentSpawner> webhooks = new ReconcileTrigger<>("webhooks");
    private final SpawnerConditions conditions;
    private final InformerStore<AgentSpawner> spawners;
    private final InformerStore<Agent> agents;
    private final UnfinishedAgents unfinished = new UnfinishedAgents(this::onAgentFinished);
    private final Map<String, SpawnerState> stateByUid = new ConcurrentHashMap<>();

    private record Registration(Trigger.Factory factory, TriggerContext context) {}

    /** What is kept in memory for one spawner. */
    private static final class SpawnerState {
        final List<Trigger> triggers;
        volatile ClusterSpawnerStore store;

        SpawnerState(List<Trigger> triggers, ClusterSpawnerStore store) {
            this.triggers = triggers;
            this.store = store;
        }
    }

    public SpawnerReconciler(
            KubernetesClient client,
            OperatorConfig config,
            ForgeAccess forges,
            Caches caches,
            Clock clock,
            List<Trigger.Factory> triggers) {
        this.client = client;
        this.settings = config.pods();
        conditions = new SpawnerConditions(client, clock);
        agents = caches.pruned(Agent.class, Labels.SPAWNER, CachedFields::agent);
        agents.listen(unfinished);
        spawners = caches.spawners();

        for (Trigger.Factory factory : triggers) {
            BackgroundCalls<AgentSpawner, TriggerResult> background =
                    BackgroundCalls.of("trigger-" + registrations.size(), spawners);
            registrations.add(new Registration(factory, new TriggerContext(client, config, clock, forges, background)));
        }
        spawners.listen(new ObsoleteFinalizerRemover(client));
        spawners.listen((spawner, exists) -> {
            if (!exists) {
                onDeleted(spawner);
            }
        });
    }

    /** The store that this reconciler must be registered with. */
    public InformerStore<AgentSpawner> spawners() {
        return spawners;
    }

    @Override
    public UpdateControl<AgentSpawner> reconcile(AgentSpawner cached, Context<AgentSpawner> context) {
        SpawnerState state = stateOf(cached);
        Optional<ClusterSpawnerStore> current = state == null ? Optional.empty() : state.store.refreshed();
        if (state == null || current.isEmpty()) {
            return UpdateControl.noUpdate();
        }
        state.store = current.get();
        return UpdateControl.<AgentSpawner>noUpdate().rescheduleAfter(runTriggers(state.triggers, state.store));
    }

    /** Returns the time until the next reconcile. */
    private Duration runTriggers(List<Trigger> triggers, SpawnerStore store) {
        Optional<FieldFault> fault = store.spawner().fault();
        Optional<Health.Failure> invalid = fault.map(found -> new Health.Permanent(found.reason(), found.describe()));
        if (fault.isPresent() && !fault.get().isInSpec()) {
            // A status that cannot be read is neither acted on nor overwritten.
            conditions.patch(store.spawner(), invalid.orElseThrow());
            return RECHECK_STATUS;
        }
        List<TriggerResult> results =
                triggers.stream().map(trigger -> trigger.reconcile(store)).toList();
        conditions.update(
                store,
                Stream.concat(invalid.stream(), results.stream().map(TriggerResult::health))
                        .toList());
        return results.stream()
                .map(TriggerResult::recheckAfter)
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Null if the spawner has left the cache, since nothing would remove a state that is created after {@link #onDeleted}. */
    private @Nullable SpawnerState stateOf(AgentSpawner spawner) {
        return stateByUid.computeIfAbsent(
                spawner.getMetadata().getUid(),
                _ -> spawners.contains(spawner)
                        ? new SpawnerState(newTriggers(), ClusterSpawnerStore.of(client, cached(), spawner))
                        : null);
    }

    private ClusterSpawnerStore.Cached cached() {
        return new ClusterSpawnerStore.Cached(unfinished, spawners, settings);
    }

    /** Tells the spawner with this uid, if it is here, that something has happened on its forge. */
    public void wake(String uid) {
        SpawnerState state = stateByUid.get(uid);
        if (state != null) {
            state.triggers.forEach(Trigger::onWebhook);
            webhooks.trigger(ResourceID.fromResource(state.store.spawner()));
        }
    }

    private List<Trigger> newTriggers() {
        return registrations.stream()
                .map(registration -> registration.factory().create(registration.context()))
                .toList();
    }

    private void onAgentFinished(Agent agent) {
        agent.getMetadata().getOwnerReferences().stream()
                .flatMap(owner -> Stream.ofNullable(stateByUid.get(owner.getUid())))
                .flatMap(state -> state.triggers.stream())
                .forEach(trigger -> trigger.onAgentFinished(AgentSource.of(agent)));
    }

    private void onDeleted(AgentSpawner cached) {
        SpawnerState state = stateByUid.remove(cached.getMetadata().getUid());
        AgentSpawner last = state == null ? cached : state.store.newerOf(cached);
        SpawnerStore store = ClusterSpawnerStore.ofDeleted(client, cached(), last);
        (state == null ? newTriggers() : state.triggers)
                .forEach(trigger -> cleanUps.execute(() -> trigger.cleanUp(store)));
    }

    /** Gives the clean-ups in progress a moment to finish, because no later leader will repeat them. */
    public void stop() {
        cleanUps.shutdown();
        try {
            cleanUps.awaitTermination(CLEAN_UP_ON_STOP.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        cleanUps.shutdownNow();
    }

    /** Reports a failure that keeps recurring, such as an Agent that the API server rejects. */
    @Override
    public ErrorStatusUpdateControl<AgentSpawner> updateErrorStatus(
            AgentSpawner spawner, Context<AgentSpawner> context, Exception failure) {
        if (context.getRetryInfo()
                .filter(retry -> retry.getAttemptCount() >= UNREPORTED_RETRIES)
                .isPresent()) {
            conditions.patch(spawner, new Health.Transient(Reason.OPERATOR_ERROR, RunFailure.describe(failure)));
        }
        return ErrorStatusUpdateControl.defaultErrorProcessing();
    }

    @Override
    public List<EventSource<?, AgentSpawner>> prepareEventSources(EventSourceContext<AgentSpawner> context) {
        List<EventSource<?, AgentSpawner>> sources = new ArrayList<>(List.of(webhooks));
        registrations.forEach(registration -> sources.add(registration.context().background()));
        sources.add(new InformerEventSource<>(
                InformerEventSourceConfiguration.from(Agent.class, AgentSpawner.class)
                        .withLabelSelector(Labels.SPAWNER)
                        .withItemStore(agents)
                        .withInformerListLimit(Caches.LIST_PAGE_SIZE)
                        .withOnAddFilter(_ -> false)
                        .withOnUpdateFilter((after, before) -> after.hasEnded() && !before.hasEnded())
                        .build(),
                context));
        return sources;
    }
}
