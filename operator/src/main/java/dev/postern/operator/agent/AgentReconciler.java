package dev.postern.operator.agent;

import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.common.RunFailure;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.Inherited;
import dev.postern.operator.agent.admission.AdmissionQueue;
import dev.postern.operator.agent.diagnosis.LatestEvents;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.agent.launch.LaunchResult;
import dev.postern.operator.agent.launch.RunLauncher;
import dev.postern.operator.agent.status.KeptWorkStore;
import dev.postern.operator.agent.status.RunMetrics;
import dev.postern.operator.agent.status.StatusWriter;
import dev.postern.operator.archive.RunArchive;
import dev.postern.operator.budget.BudgetLedger;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.ratelimit.RateLimitQueue;
import dev.postern.operator.reconcile.BackgroundCalls;
import dev.postern.operator.reconcile.OptimisticWrites;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Launches an Agent's one run, and follows it to its end in three steps: {@link RunObserver} observes the Job and the
 * pod, {@link RunDecider} decides what state the run is in, and {@link RunActions} and {@link StatusWriter} act on that.
 * The one exception is kept work, which the decider stores, because whether that succeeds is part of the state.
 */
@ControllerConfiguration(
        name = "postern",
        generationAwareEventProcessing = false,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0))
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public final class AgentReconciler implements Reconciler<Agent> {
    private static final Duration LEFTOVER_RECHECK = Duration.ofMillis(250);

    private final AgentEventSources sources;
    private final BackgroundCalls<Agent, Decision> background;
    private final BudgetLedger ledger;
    private final RunArchive archive;
    private final CourierLogFollower courierLogs;
    private final RunLauncher launcher;
    private final RunObserver observer;
    private final RunDecider decider;
    private final RunActions actions;
    private final StatusWriter statusWriter;

    public AgentReconciler(
            KubernetesClient client,
            OperatorConfig config,
            ForgeAccess forges,
            Caches caches,
            BudgetLedger ledger,
            RateLimitQueue rateLimits,
            RunArchive archive,
            RunMetrics metrics,
            Clock clock) {
        this.ledger = ledger;
        this.archive = archive;
        sources = new AgentEventSources(caches);
        background = BackgroundCalls.of("results", caches.agents());
        courierLogs = new CourierLogFollower(client, caches.agents());
        DeletedPods deletedPods = new DeletedPods();
        LatestEvents jobWarnings = new LatestEvents();
        LatestEvents evictions = new LatestEvents();
        KeptWorkStore keptWork = new KeptWorkStore(secret -> OptimisticWrites.create(client, secret));
        observer = new RunObserver(client, caches, deletedPods, evictions, clock);
        AdmissionQueue queue =
                new AdmissionQueue(agent -> caches.jobOf(agent).isPresent(), caches::catalog, sources::wake, clock);
        launcher = new RunLauncher(
                client, config, queue, ledger, rateLimits, sources::wake, archive, caches.spawners(), clock);
        decider = new RunDecider(
                client, config.outputBytes(), forges, courierLogs, jobWarnings, background, keptWork, archive);
        actions = new RunActions(client, caches.agents());
        statusWriter = new StatusWriter(client, metrics, archive, clock);

        caches.agents().listen(queue::agentChanged);
        caches.agents().listen(launcher::agentChanged);
        caches.agents().listen(rateLimits::agentChanged);
        caches.agents().listen(statusWriter::agentChanged);
        caches.agents().listen(courierLogs::agentChanged);
        caches.agents().listen(keptWork::agentChanged);
        caches.stations().listen((station, _) -> queue.stationChanged(station));
        caches.recipes().listen((recipe, _) -> queue.recipeChanged(recipe));
        caches.jobs().listen((job, _) -> queue.jobChanged(job));
        caches.pods().listen(queue::podChanged);
        caches.pods().listen(deletedPods::podChanged);
        sources.jobWarnings().listen(jobWarnings::eventChanged);
        sources.evictions().listen(evictions::eventChanged);
    }

    @Override
    public UpdateControl<Agent> reconcile(Agent agent, Context<Agent> context) {
        if (agent.isMarkedForDeletion() || statusWriter.hasOverwritten(agent)) {
            return UpdateControl.noUpdate();
        }
        if (agent.hasEnded()) {
            return cleanUp(agent, context);
        }
        Optional<Job> job = observer.job(agent);
        return job.isEmpty() && !agent.hasStarted() ? launch(agent, context) : follow(agent, job, context);
    }

    /** A Job that would otherwise keep running is deleted here, after the result is safely in the status. */
    private UpdateControl<Agent> cleanUp(Agent ended, Context<Agent> context) {
        background.cancel(ended);
        statusWriter.acknowledgeEdit(ended);
        Optional<Job> leftover = observer.leftoverJob(ended, context);
        if (leftover.isPresent() && (observer.isAboutToEnd(leftover.get(), context) || archive.needsPodOf(ended))) {
            return UpdateControl.<Agent>noUpdate().rescheduleAfter(LEFTOVER_RECHECK);
        }
        leftover.ifPresent(actions::delete);
        return UpdateControl.noUpdate();
    }

    private UpdateControl<Agent> launch(Agent agent, Context<Agent> context) {
        return switch (launcher.launch(agent)) {
            case LaunchResult.Launched(Job job) -> follow(agent, Optional.of(job), context);
            case LaunchResult.NotLaunched(RunState state) -> {
                statusWriter.write(agent, null, null, state);
                yield recheckIfNeeded(state);
            }
            case LaunchResult.Inherits(Inherited inherited) -> {
                statusWriter.writeInherited(agent, inherited);
                yield UpdateControl.noUpdate();
            }
            case LaunchResult.StillQueued _ -> UpdateControl.noUpdate();
        };
    }

    private UpdateControl<Agent> follow(Agent agent, Optional<Job> job, Context<Agent> context) {
        ObservedRun run = observer.observe(agent, job, context);
        run.pod()
                .filter(pod -> run.evictionAnnounced() || pod.isTerminating())
                .ifPresent(pod -> courierLogs.follow(agent, pod));
        return decider.decide(run).map(this::act).orElseGet(UpdateControl::noUpdate);
    }

    private UpdateControl<Agent> act(Decision decision) {
        ObservedRun run = decision.run();
        run.pod().ifPresent(pod -> actions.perform(decision.podAction(), pod));
        if (decision.state() instanceof RunState.Ended ended && ended.exitCode() == 0) {
            actions.endHoldOfRedelivered(run.agent());
        }
        statusWriter.write(run.agent(), run.job().orElse(null), run.pod().orElse(null), decision.state());
        return recheckIfNeeded(decision.state());
    }

    private static UpdateControl<Agent> recheckIfNeeded(RunState state) {
        return state instanceof RunState.Waiting waiting && waiting.recheck() != null
                ? UpdateControl.<Agent>noUpdate().rescheduleAfter(waiting.recheck())
                : UpdateControl.noUpdate();
    }

    /** Any exception is a transient failure. The status shows it while it is retried, so no Agent waits without a reason. */
    @Override
    public ErrorStatusUpdateControl<Agent> updateErrorStatus(Agent agent, Context<Agent> context, Exception failure) {
        if (!agent.hasEnded()) {
            background.backOff(agent);
            String message = "the operator hit an error and will try again: " + RunFailure.describe(failure);
            statusWriter.write(agent, null, null, new RunState.Waiting(Reason.OPERATOR_ERROR, message, null));
        }
        return ErrorStatusUpdateControl.defaultErrorProcessing();
    }

    @Override
    public List<EventSource<?, Agent>> prepareEventSources(EventSourceContext<Agent> context) {
        return Stream.concat(Stream.of(background, ledger.agentTrigger()), sources.create(context).stream())
                .toList();
    }
}
