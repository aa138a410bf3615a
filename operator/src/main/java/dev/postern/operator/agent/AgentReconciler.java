package dev.postern.operator.agent;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentDefinition;
import dev.postern.crds.Station;
import dev.postern.operator.OperatorConfig;
import dev.postern.operator.cache.Caches;
import dev.postern.operator.cache.Pruning;
import dev.postern.operator.cache.Store;
import dev.postern.protocol.RunFailure;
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
    private final Store<Job> jobs;
    private final Store<Pod> pods;
    private final AgentEvents.Wakeups wakeups = new AgentEvents.Wakeups();
    private final LastSeen lastSeen = new LastSeen();
    private final Launcher launcher;
    private final CourierLogFollower courierLogs;
    private final Follower follower;
    private final Reporter reporter;

    public AgentReconciler(
            KubernetesClient client,
            OperatorConfig config,
            Caches caches,
            Store<Agent> agents,
            Metrics metrics,
            Clock clock) {
        this.client = client;
        jobs = caches.pruned(Job.class, AgentEvents.RUN_OBJECTS, Pruning::job);
        pods = caches.pruned(Pod.class, AgentEvents.RUN_OBJECTS, Pruning::pod);
        Slots slots = new Slots(agent -> RunObjects.cachedJob(jobs, agent).isPresent(), wakeups::wake, clock);
        launcher = new Launcher(client, config, slots, clock);
        courierLogs = new CourierLogFollower(client);
        follower = new Follower(client, config, courierLogs, clock);
        reporter = new Reporter(client, metrics, clock);
        agents.listen(slots::changed);
        agents.listen(reporter::changed);
        agents.listen(courierLogs::changed);
        pods.listen(slots::changed);
        pods.listen(lastSeen);
    }

    @Override
    public UpdateControl<Agent> reconcile(Agent agent, Context<Agent> context) {
        if (agent.isMarkedForDeletion() || reporter.hasOverwritten(agent)) {
            return UpdateControl.noUpdate();
        }
        RunObjects objects = new RunObjects(
                agent,
                client,
                jobs,
                context.getSecondaryResourcesAsStream(Pod.class).toList(),
                lastSeen);
        if (agent.hasEnded()) {
            objects.removeIfLingering();
            return UpdateControl.noUpdate();
        }
        Optional<Job> job = objects.job();
        if (job.isEmpty() && !agent.hasStarted()) {
            switch (launcher.start(agent)) {
                case Launcher.Launched(Job launched) -> job = Optional.of(launched);
                case Launcher.Stopped(Verdict verdict) -> {
                    reporter.report(agent, null, null, verdict);
                    return after(verdict);
                }
            }
        }
        Optional<PodState> pod = objects.pod(job);
        boolean evicted =
                context.getSecondaryResourcesAsStream(Event.class).findAny().isPresent();
        pod.filter(state -> evicted || state.isTerminating()).ifPresent(state -> courierLogs.follow(agent, state));
        Verdict verdict = follower.follow(agent, job, pod);
        // A pod cannot be scheduled until status names it, so no other pod can ever run this Agent. That write brings
        // the reconcile that lifts the gate.
        boolean toLift = verdict instanceof Verdict.Waiting
                && pod.filter(PodState::isGated).isPresent();
        if (toLift && agent.getStatus().podName() != null) {
            follower.liftGate(pod.orElseThrow());
        }
        reporter.report(agent, job.orElse(null), pod.orElse(null), verdict);
        return after(verdict);
    }

    private static UpdateControl<Agent> after(Verdict verdict) {
        return verdict instanceof Verdict.Waiting waiting && waiting.recheck() != null
                ? UpdateControl.<Agent>noUpdate().rescheduleAfter(waiting.recheck())
                : UpdateControl.noUpdate();
    }

    /** Shows a failure that is being tried again, so that no Agent waits without a reason. */
    @Override
    public ErrorStatusUpdateControl<Agent> updateErrorStatus(Agent agent, Context<Agent> context, Exception failure) {
        if (!agent.hasEnded()) {
            reporter.report(
                    agent, null, null, new Verdict.Waiting("OperatorError", RunFailure.describe(failure), null));
        }
        return ErrorStatusUpdateControl.defaultErrorProcessing();
    }

    @Override
    public List<EventSource<?, Agent>> prepareEventSources(EventSourceContext<Agent> context) {
        return List.of(
                wakeups,
                AgentEvents.runObjects(Job.class, jobs, context),
                AgentEvents.runObjects(Pod.class, pods, context),
                AgentEvents.evictions(pods, context),
                AgentEvents.references(Station.class, context),
                AgentEvents.references(AgentDefinition.class, context));
    }
}
