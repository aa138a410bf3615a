package dev.postern.operator.campaign;

import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.common.RunFailure;
import dev.postern.crds.Reason;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.operator.archive.RunArchive;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.reconcile.BackgroundCalls;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.reconcile.ReconcileTrigger;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link CampaignRunner} for each campaign. A campaign has no finalizer: the garbage collector deletes its Agents and its slices, which
 * stops its runs and leaves its pull requests.
 */
@ControllerConfiguration(name = "postern-campaign")
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public final class CampaignReconciler implements Reconciler<AgentCampaign> {

    /** A write that loses a race succeeds on the next attempt, and is not worth a condition. */
    private static final int UNREPORTED_RETRIES = 2;

    private static final Duration RECHECK_SLICES = Duration.ofMinutes(1);

    private final CampaignContext shared;
    private final MeterRegistry meters;
    private final RunArchive archive;
    private final InformerStore<AgentCampaign> campaigns;
    private final ReconcileTrigger<AgentCampaign> trigger = new ReconcileTrigger<>("agents");
    private final UnrecordedAgents unrecorded = new UnrecordedAgents(trigger::trigger);
    private final Map<String, CampaignState> stateByUid = new ConcurrentHashMap<>();
    private volatile boolean cachesAreFilled;

    /** What is kept in memory for one campaign. */
    private static final class CampaignState {
        final CampaignReporter reporter;

        /** Null until the slices have been read, and again after any error. */
        @Nullable
        CampaignRunner runner;

        CampaignState(CampaignReporter reporter) {
            this.reporter = reporter;
        }
    }

    public CampaignReconciler(
            KubernetesClient client,
            OperatorConfig config,
            ForgeAccess forges,
            Caches caches,
            RunArchive archive,
            MeterRegistry meters,
            Clock clock) {
        this.archive = archive;
        this.meters = meters;
        campaigns = caches.campaigns();
        shared = new CampaignContext(client, config, forges, caches, BackgroundCalls.of("forge", campaigns), clock);
        caches.agents().listen(unrecorded);
        caches.recipes()
                .listen((recipe, _) ->
                        wake(campaigns.inNamespace(recipe.getMetadata().getNamespace())));
        campaigns.listen((campaign, exists) -> {
            if (!exists) {
                Optional.ofNullable(stateByUid.remove(campaign.getMetadata().getUid()))
                        .ifPresent(state -> state.reporter.removeMetrics());
            }
        });
    }

    /** Call this once the caches are filled. Until then, a campaign would take its Agents for deleted, and ask for each of them. */
    public void start() {
        cachesAreFilled = true;
        wake(campaigns.values());
    }

    private void wake(Stream<AgentCampaign> some) {
        some.map(ResourceID::fromResource).forEach(trigger::trigger);
    }

    @Override
    public UpdateControl<AgentCampaign> reconcile(AgentCampaign campaign, Context<AgentCampaign> context) {
        CampaignState state = cachesAreFilled && !campaign.isMarkedForDeletion() ? stateOf(campaign) : null;
        if (state == null) {
            return UpdateControl.noUpdate();
        }
        CampaignRunner runner = Optional.ofNullable(state.runner)
                .or(() -> CampaignLedger.load(shared.client(), campaign)
                        .map(ledger -> new CampaignRunner(shared, ledger)))
                .orElse(null);
        if (runner == null) {
            state.reporter.report(
                    campaign,
                    new Health.Permanent(
                            Reason.PROGRESS_LOST,
                            "an AgentCampaignSlice of this campaign has been deleted, so it is not known which repositories have had their run: restore the slice, or delete the campaign and create it again"));
            return UpdateControl.<AgentCampaign>noUpdate().rescheduleAfter(RECHECK_SLICES);
        }
        // If this throws, the runner may know more than the slices do.
        state.runner = null;
        CampaignRunner.Outcome outcome = runner.advance(campaign, unrecorded.of(campaign));
        state.runner = runner;
        archive.campaignChanged(campaign, outcome.progress().order().repos());
        state.reporter.report(campaign, outcome.progress());
        return UpdateControl.<AgentCampaign>noUpdate().rescheduleAfter(outcome.recheckAfter());
    }

    /** Null if the campaign has left the cache, since nothing would remove a state that is created after that. */
    private @Nullable CampaignState stateOf(AgentCampaign campaign) {
        return stateByUid.computeIfAbsent(
                campaign.getMetadata().getUid(),
                _ -> campaigns.contains(campaign)
                        ? new CampaignState(new CampaignReporter(shared.client(), meters, shared.clock(), campaign))
                        : null);
    }

    @Override
    public ErrorStatusUpdateControl<AgentCampaign> updateErrorStatus(
            AgentCampaign campaign, Context<AgentCampaign> context, Exception failure) {
        CampaignState state = stateOf(campaign);
        if (state != null
                && context.getRetryInfo()
                        .filter(retry -> retry.getAttemptCount() >= UNREPORTED_RETRIES)
                        .isPresent()) {
            state.reporter.report(campaign, new Health.Transient(Reason.OPERATOR_ERROR, RunFailure.describe(failure)));
        }
        return ErrorStatusUpdateControl.defaultErrorProcessing();
    }

    @Override
    public List<EventSource<?, AgentCampaign>> prepareEventSources(EventSourceContext<AgentCampaign> context) {
        return List.of(trigger, shared.background());
    }
}
