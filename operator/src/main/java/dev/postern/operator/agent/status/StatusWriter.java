package dev.postern.operator.agent.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.AgentStatusBuilder;
import dev.postern.crds.agent.Inherited;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.archive.RunArchive;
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

/** Writes an Agent's status, and records each step of the run once in the log, in an Event and in the metrics. */
public final class StatusWriter {
    private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);

    /** Every pod passes through these in a moment. */
    private static final Set<Reason> REASONS_WITHOUT_EVENT =
            Set.of(Reason.POD_NOT_CREATED, Reason.POD_NOT_SCHEDULED, Reason.POD_STARTING);

    private static final int MAX_WAITING_EVENTS = 5000;

    private final KubernetesClient client;
    private final RunMetrics metrics;
    private final RunArchive archive;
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

    /** What is needed of the API server's response. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    private record Stored(Metadata metadata, Status status) {
        @JsonIgnoreProperties(ignoreUnknown = true)
        record Metadata(String resourceVersion) {}

        @JsonIgnoreProperties(ignoreUnknown = true)
        record Status(@Nullable String podName) {}
    }

    public StatusWriter(KubernetesClient client, RunMetrics metrics, RunArchive archive, Clock clock) {
        this.client = client;
        this.metrics = metrics;
        this.archive = archive;
        this.clock = clock;
    }

    /** Whether our last write replaced this version. If so, another reconcile follows when the cache has that write. */
    public boolean hasOverwritten(Agent agent) {
        return agent.getMetadata()
                .getResourceVersion()
                .equals(overwritten.get(agent.getMetadata().getUid()));
    }

    public void agentChanged(Agent agent, boolean exists) {
        if (!exists || agent.hasEnded()) {
            overwritten.remove(agent.getMetadata().getUid());
        }
    }

    /** It is written only over the version that was read, so an ending is never rewritten. */
    public void write(Agent agent, @Nullable Job job, @Nullable PodState pod, RunState state) {
        AgentStatus status = new StatusFactory(clock).next(agent, job, pod, state);
        if (status.equals(agent.getStatus())) {
            return;
        }
        ObjectMeta metadata = agent.getMetadata();
        // It is noted before the write, since the cache may report that write, and clear the note, before it returns.
        overwritten.put(metadata.getUid(), metadata.getResourceVersion());
        boolean changed = false;
        try {
            changed = update(metadata, status);
        } finally {
            if (!changed) {
                overwritten.remove(metadata.getUid());
            }
        }
        if (changed) {
            recordProgress(agent, status, state);
        }
    }

    /** The write causes another reconcile, which launches the run. */
    public void writeInherited(Agent agent, Inherited inherited) {
        update(
                agent.getMetadata(),
                requireNonNullElse(
                                agent.getStatus(), AgentStatusBuilder.builder().build())
                        .withInherited(inherited));
    }

    /** An edit of an ended Agent changes nothing, but tools such as Flux wait until the status has seen it. */
    public void acknowledgeEdit(Agent ended) {
        Long generation = ended.getMetadata().getGeneration();
        if (Objects.equals(ended.getStatus().observedGeneration(), generation)) {
            return;
        }
        // The cache has only an outline of the status. One with a fault cannot be written back whole.
        Agent whole = client.resource(ended).get();
        if (whole != null
                && whole.hasEnded()
                && whole.fault().filter(fault -> !fault.isInSpec()).isEmpty()) {
            whole.getStatus().conditions().forEach(condition -> condition.setObservedGeneration(generation));
            update(
                    whole.getMetadata(),
                    AgentStatusBuilder.builder(whole.getStatus())
                            .observedGeneration(generation)
                            .build());
        }
    }

    /** Returns whether the stored Agent changed. */
    private boolean update(ObjectMeta read, AgentStatus status) {
        Agent next = new Agent();
        next.setMetadata(new ObjectMetaBuilder()
                .withName(read.getName())
                .withNamespace(read.getNamespace())
                .withResourceVersion(read.getResourceVersion())
                .build());
        next.setStatus(status);
        Optional<Stored> stored = OptimisticWrites.status(client, next, Stored.class);
        if (stored.isPresent() && !Objects.equals(stored.get().status().podName(), status.podName())) {
            throw new IllegalStateException(
                    "the API server dropped status.podName, so the installed CRDs are older than the operator; apply this release's CRDs");
        }
        return stored.map(agent -> agent.metadata().resourceVersion())
                .filter(version -> !version.equals(read.getResourceVersion()))
                .isPresent();
    }

    private void recordProgress(Agent agent, AgentStatus status, RunState state) {
        if (status.jobName() != null && !agent.hasStarted()) {
            metrics.started(agent, status);
            recordEvent(agent, "Normal", Reason.JOB_CREATED, "created the Job " + status.jobName());
        }
        if (state instanceof RunState.Ended ended) {
            metrics.ended(agent, status, ended);
            archive.ended(agent, status);
        }
        if (status.phase().ended()
                || !(REASONS_WITHOUT_EVENT.contains(state.reason()) || agent.hasReason(state.reason()))) {
            boolean isWarning = status.phase() == AgentStatus.Phase.FAILED || state.reason() == Reason.OPERATOR_ERROR;
            recordEvent(
                    agent,
                    isWarning ? "Warning" : "Normal",
                    state.reason(),
                    status.conditions().getFirst().getMessage());
        }
    }

    /** Each reason gives one Event, even if the Agent returns to it or the leader changes. */
    private void recordEvent(Agent agent, String type, Reason reason, String message) {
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
