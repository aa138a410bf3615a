package dev.postern.operator.agent.status;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentStatus;
import dev.postern.crds.Reason;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.reconcile.KubernetesEvents;
import dev.postern.operator.reconcile.OptimisticWrites;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes an Agent's status, and tells of each step once: in the log, in an Event and in the metrics. */
public final class StatusWriter {
    private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);

    /** Every pod passes through these in a moment. */
    private static final Set<Reason> UNEVENTFUL =
            Set.of(Reason.POD_NOT_CREATED, Reason.POD_NOT_SCHEDULED, Reason.POD_STARTING);

    private static final int MAX_WAITING_EVENTS = 5000;

    private final KubernetesClient client;
    private final RunMetrics metrics;
    private final Clock clock;

    /** No run waits for an Event, and one that finds the queue full is dropped. */
    private final Executor events = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(MAX_WAITING_EVENTS),
            new ThreadPoolExecutor.DiscardPolicy());

    /** By uid, the version that our last write replaced. */
    private final Map<String, String> overwritten = new ConcurrentHashMap<>();

    public StatusWriter(KubernetesClient client, RunMetrics metrics, Clock clock) {
        this.client = client;
        this.metrics = metrics;
        this.clock = clock;
    }

    /** If so, the cache is about to hear of that write, and a reconcile will follow. */
    public boolean hasOverwritten(Agent agent) {
        return agent.getMetadata()
                .getResourceVersion()
                .equals(overwritten.get(agent.getMetadata().getUid()));
    }

    public void changed(Agent agent, boolean exists) {
        if (!exists || agent.hasEnded()) {
            overwritten.remove(agent.getMetadata().getUid());
        }
    }

    /** It is written only over the version that was read, so an ending is never rewritten. */
    public void report(Agent agent, @Nullable Job job, @Nullable PodState pod, RunState state) {
        AgentStatus status = new StatusFactory(clock).next(agent, job, pod, state);
        if (status.equals(agent.getStatus())) {
            return;
        }
        ObjectMeta metadata = agent.getMetadata();
        Agent next = new Agent();
        next.setMetadata(new ObjectMetaBuilder()
                .withName(metadata.getName())
                .withNamespace(metadata.getNamespace())
                .withResourceVersion(metadata.getResourceVersion())
                .build());
        next.setStatus(status);
        Optional<Agent> written = OptimisticWrites.status(client, next);
        if (written.isEmpty()) {
            return;
        }
        if (!Objects.equals(written.get().getStatus().podName(), status.podName())) {
            throw new IllegalStateException(
                    "the cluster dropped status.podName, so its CRDs are older than the operator: apply the new ones");
        }
        if (written.get().getMetadata().getResourceVersion().equals(metadata.getResourceVersion())) {
            return;
        }
        if (!status.phase().ended()) {
            overwritten.put(metadata.getUid(), metadata.getResourceVersion());
        }
        if (status.jobName() != null && !agent.hasStarted()) {
            metrics.started(agent, status);
            announce(agent, "Normal", Reason.JOB_CREATED, "created the Job " + status.jobName());
        }
        if (state instanceof RunState.Ended ended) {
            metrics.ended(agent, status, ended);
        }
        if (status.phase().ended() || !(UNEVENTFUL.contains(state.reason()) || agent.hasReason(state.reason()))) {
            boolean bad = status.phase() == AgentStatus.Phase.FAILED || state.reason() == Reason.OPERATOR_ERROR;
            announce(
                    agent,
                    bad ? "Warning" : "Normal",
                    state.reason(),
                    status.conditions().getFirst().getMessage());
        }
    }

    /** Named by its content, so a step that comes round again, or after a failover, makes no second one. */
    private void announce(Agent agent, String type, Reason reason, String message) {
        ObjectMeta metadata = agent.getMetadata();
        LOG.atInfo()
                .addKeyValue("namespace", metadata.getNamespace())
                .addKeyValue("agent", metadata.getName())
                .addKeyValue("reason", reason.value())
                .log("{}", message);
        var event = KubernetesEvents.about(agent, type + reason, type, reason, message, clock.instant());
        events.execute(() -> KubernetesEvents.record(client, event));
    }
}
