package dev.postern.operator.agent;

import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentDefinition;
import dev.postern.crds.Reason;
import dev.postern.crds.Station;
import dev.postern.operator.agent.admission.AdmissionQueue;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.agent.status.RunMetrics;
import dev.postern.operator.agent.status.StatusWriter;
import dev.postern.operator.cache.CachedFields;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.cache.InformerStore;
import dev.postern.operator.reconcile.ReconcileTrigger;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** Starts an Agent's one run, and follows it to its end. */
@ControllerConfiguration(
        name = "postern",
        generationAwareEventProcessing = false,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0))
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public final class AgentReconciler implements Reconciler<Agent> {
    private final KubernetesClient client;
    private final InformerStore<Job> jobs;
    private final InformerStore<Pod> pods;
    private final ReconcileTrigger<Agent> wakeups = new ReconcileTrigger<>("queue");
    private final DeletedPods deletedPods = new DeletedPods();
    private final RunLauncher launcher;
    private final CourierLogFollower courierLogs;
    private final RunObserver observer;
    private final StatusWriter statusWriter;

    public AgentReconciler(
            KubernetesClient client,
            OperatorConfig config,
            ForgeAccess forges,
            Caches caches,
            InformerStore<Agent> agents,
            RunMetrics metrics,
            Clock clock) {
        this.client = client;
        jobs = caches.pruned(Job.class, AgentEventSources.RUN_OBJECTS, CachedFields::job);
        pods = caches.pruned(Pod.class, AgentEventSources.RUN_OBJECTS, CachedFields::pod);
        AdmissionQueue queue = new AdmissionQueue(
                agent -> RunObjectFinder.cachedJob(jobs, agent).isPresent(),
                agent -> wakeups.trigger(ResourceID.fromResource(agent)),
                clock);
        launcher = new RunLauncher(client, config, queue, clock);
        courierLogs = new CourierLogFollower(client);
        observer = new RunObserver(client, config, forges, courierLogs, clock);
        statusWriter = new StatusWriter(client, metrics, clock);
        agents.listen(queue::changed);
        agents.listen(statusWriter::changed);
        agents.listen(courierLogs::changed);
        pods.listen(queue::changed);
        pods.listen(deletedPods);
    }

    @Override
    public UpdateControl<Agent> reconcile(Agent agent, Context<Agent> context) {
        if (agent.isMarkedForDeletion() || statusWriter.hasOverwritten(agent)) {
            return UpdateControl.noUpdate();
        }
        RunObjectFinder objects = new RunObjectFinder(
                agent,
                client,
                jobs,
                context.getSecondaryResourcesAsStream(Pod.class).toList(),
                deletedPods);
        if (agent.hasEnded()) {
            objects.removeIfLingering();
            return UpdateControl.noUpdate();
        }
        Optional<Job> job = objects.job();
        if (job.isEmpty() && !agent.hasStarted()) {
            switch (launcher.start(agent)) {
                case RunLauncher.Launched(Job launched) -> job = Optional.of(launched);
                case RunLauncher.Stopped(RunState state) -> {
                    statusWriter.report(agent, null, null, state);
                    return after(state);
                }
            }
        }
        Optional<PodState> pod = objects.pod(job);
        boolean evicted =
                context.getSecondaryResourcesAsStream(Event.class).findAny().isPresent();
        pod.filter(state -> evicted || state.isTerminating()).ifPresent(state -> courierLogs.follow(agent, state));
        RunState state = observer.follow(agent, job, pod);
        // A pod cannot be scheduled until status names it, so no other pod can ever run this Agent. That write brings
        // the reconcile that lifts the gate.
        boolean toLift = state instanceof RunState.Waiting
                && pod.filter(PodState::isGated).isPresent();
        if (toLift && agent.getStatus().podName() != null) {
            observer.liftGate(pod.orElseThrow());
        }
        statusWriter.report(agent, job.orElse(null), pod.orElse(null), state);
        return after(state);
    }

    private static UpdateControl<Agent> after(RunState state) {
        return state instanceof RunState.Waiting waiting && waiting.recheck() != null
                ? UpdateControl.<Agent>noUpdate().rescheduleAfter(waiting.recheck())
                : UpdateControl.noUpdate();
    }

    /** Shows a failure that is being tried again, so that no Agent waits without a reason. */
    @Override
    public ErrorStatusUpdateControl<Agent> updateErrorStatus(Agent agent, Context<Agent> context, Exception failure) {
        if (!agent.hasEnded()) {
            statusWriter.report(
                    agent, null, null, new RunState.Waiting(Reason.OPERATOR_ERROR, RunFailure.describe(failure), null));
        }
        return ErrorStatusUpdateControl.defaultErrorProcessing();
    }

    @Override
    public List<EventSource<?, Agent>> prepareEventSources(EventSourceContext<Agent> context) {
        return List.of(
                wakeups,
                AgentEventSources.runObjects(Job.class, jobs, context),
                AgentEventSources.runObjects(Pod.class, pods, context),
                AgentEventSources.evictions(pods, context),
                AgentEventSources.references(Station.class, context),
                AgentEventSources.references(AgentDefinition.class, context));
    }
}
