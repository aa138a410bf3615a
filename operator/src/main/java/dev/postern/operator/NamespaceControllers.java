package dev.postern.operator;

import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.operator.agent.AgentReconciler;
import dev.postern.operator.agent.history.HistoryCleaner;
import dev.postern.operator.agent.status.RunMetrics;
import dev.postern.operator.archive.RunArchive;
import dev.postern.operator.archive.RunRecorder;
import dev.postern.operator.budget.BudgetLedger;
import dev.postern.operator.budget.BudgetReconciler;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.campaign.CampaignReconciler;
import dev.postern.operator.definition.AgentDefinitionReconciler;
import dev.postern.operator.ratelimit.RateLimitQueue;
import dev.postern.operator.spawner.SpawnerReconciler;
import dev.postern.operator.station.StationReconciler;
import dev.postern.planner.Planner;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The controllers and caches of one namespace, or of all. */
final class NamespaceControllers {
    private static final Logger LOG = LoggerFactory.getLogger(NamespaceControllers.class);
    private static final Duration MAINTENANCE_INTERVAL = Duration.ofSeconds(15);
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(1);

    private final Operator operator;
    private final Optional<String> namespace;
    private final Caches caches;
    private final SpawnerReconciler spawnerReconciler;
    private final CampaignReconciler campaignReconciler;
    private final RunArchive archive;
    private final HistoryCleaner history;
    private final ScheduledExecutorService maintenance = Executors.newScheduledThreadPool(4);
    private volatile boolean started;

    /** @param sdkSettings chooses the threads that reconcile, and may observe the reconciles */
    NamespaceControllers(
            KubernetesClient client,
            OperatorConfig config,
            ForgeAccess forges,
            RateLimitQueue rateLimits,
            Optional<String> namespace,
            MeterRegistry meters,
            Clock clock,
            Consumer<ConfigurationServiceOverrider> sdkSettings) {
        this.namespace = namespace;
        caches = new Caches(client, namespace);
        operator = new Operator(settings -> sdkSettings.accept(settings.withKubernetesClient(client)
                .withResourceCloner(clonerExceptForReadOnlyKinds(client))
                .withCloseClientOnStop(false)
                .withCacheSyncTimeout(Duration.ofMinutes(10))
                .withReconciliationTerminationTimeout(Duration.ofSeconds(5))));
        Planner planner = new Planner(config.pods());
        archive = RunRecorder.of(client, config, forges, caches, namespace, meters, clock);
        BudgetLedger ledger = new BudgetLedger(client, caches, clock);
        register(
                new AgentReconciler(
                        client, config, forges, caches, ledger, rateLimits, archive, new RunMetrics(meters), clock),
                caches.agents());
        register(new BudgetReconciler(client, ledger, caches, meters, clock), caches.budgets());
        spawnerReconciler = new SpawnerReconciler(client, config, forges, caches, clock, SpawnerTriggers.ALL);
        register(spawnerReconciler, spawnerReconciler.spawners());
        campaignReconciler = new CampaignReconciler(client, config, forges, caches, archive, meters, clock);
        register(campaignReconciler, caches.campaigns());
        register(new AgentDefinitionReconciler(planner, config.defaultStation(), clock), caches.recipes());
        register(new StationReconciler(planner, clock), caches.stations());
        history = new HistoryCleaner(client, config, caches, archive, clock);
    }

    /**
     * The framework copies a resource through JSON for each reconcile, which would be a fifth of the operator's work.
     * Nothing modifies an Agent or a campaign, so their reconcilers get the cached object.
     */
    private static Cloner clonerExceptForReadOnlyKinds(KubernetesClient client) {
        return new Cloner() {
            @Override
            public <R extends HasMetadata> R clone(R resource) {
                return resource instanceof Agent || resource instanceof AgentCampaign
                        ? resource
                        : client.getKubernetesSerialization().clone(resource);
            }
        };
    }

    private <R extends HasMetadata> void register(Reconciler<R> reconciler, InformerStore<R> store) {
        operator.register(reconciler, settings -> {
            settings.withItemStore(store).withInformerListLimit(Caches.LIST_PAGE_SIZE);
            namespace.ifPresentOrElse(settings::settingNamespace, settings::watchingAllNamespaces);
        });
    }

    void start() {
        try {
            operator.start();
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
        started = true;
        campaignReconciler.start();
        archive.start();
        repeat("report progress to the archive", archive::reportProgress, PROGRESS_INTERVAL);
        repeat("maintain the archive", this::maintainArchive, MAINTENANCE_INTERVAL);
        repeat("delete expired Agents", this::deleteExpiredAgents, MAINTENANCE_INTERVAL);
        repeat("check the watches", caches::audit, MAINTENANCE_INTERVAL);
    }

    void wakeSpawner(String uid) {
        spawnerReconciler.wake(uid);
    }

    void maintainArchive() {
        archive.maintain();
    }

    void deleteExpiredAgents() {
        history.deleteExpired();
    }

    /** It catches exceptions, because the executor would not run the task again after one. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void repeat(String purpose, Runnable task, Duration interval) {
        maintenance.scheduleWithFixedDelay(
                () -> {
                    try {
                        task.run();
                    } catch (RuntimeException e) {
                        LOG.warn("Could not {}, and will try again", purpose, e);
                    }
                },
                interval.toSeconds(),
                interval.toSeconds(),
                TimeUnit.SECONDS);
    }

    /** Whether all informers are healthy, or are still reading their initial lists. */
    boolean isWatching() {
        return !started || operator.getRuntimeInfo().allEventSourcesAreHealthy();
    }

    /** Whether no watch has been found to miss changes. */
    boolean isCurrent() {
        return caches.areCurrent();
    }

    void stop() {
        maintenance.shutdownNow();
        operator.stop();
        spawnerReconciler.stop();
        archive.stop();
    }
}
