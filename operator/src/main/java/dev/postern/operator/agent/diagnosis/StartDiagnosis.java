package dev.postern.operator.agent.diagnosis;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** Explains a run that has not ended, and fails one that will never start. */
public record StartDiagnosis(Evidence evidence, Instant now) {
    /** How long a pod may take to be created, and again to be scheduled. */
    public static final Duration PENDING_TIMEOUT = Duration.ofMinutes(30);

    /** How long it may then take to pull its images, mount its volumes and clone. */
    static final Duration START_TIMEOUT = Duration.ofHours(1);

    private static final Duration USUAL_START_TIME = Duration.ofSeconds(5);
    private static final Duration RECHECK = Duration.ofSeconds(10);

    public RunState withoutPod(Agent agent, Job job) {
        if (isSuspended(job)) {
            return new RunState.Waiting(
                    Reason.JOB_SUSPENDED,
                    "the Job is suspended, for example because a job queue such as Kueue has not admitted it yet",
                    null);
        }
        Optional<String> warning = evidence.latestWarning(job);
        Optional<String> mismatch = warning.flatMap(QuotaRefusal::mismatch);
        if (mismatch.isPresent()) {
            return pending(
                    Timestamps.waitingSince(agent, Reason.QUOTA_MISMATCH, now), Reason.QUOTA_MISMATCH, mismatch.get());
        }
        if (warning.filter(QuotaRefusal::isExhausted).isPresent()) {
            return new RunState.Waiting(Reason.QUOTA_EXHAUSTED, QuotaRefusal.waitingMessage(warning.get()), null);
        }
        return pending(
                Timestamps.waitingSince(agent, Reason.POD_NOT_CREATED, now),
                Reason.POD_NOT_CREATED,
                warning.map(QuotaRefusal::withoutVolatileParts)
                        .map(StartDiagnosis::withAdvice)
                        .orElse("waiting for the pod to be created"));
    }

    private static boolean isSuspended(Job job) {
        return Stream.ofNullable(job.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .anyMatch(condition -> "Suspended".equals(condition.getType()) && "True".equals(condition.getStatus()));
    }

    /** OpenShift lists its objection to each of its policies, which is longer than a status shows. */
    private static String withAdvice(String refusal) {
        return refusal.contains("security context constraint") && refusal.contains("runAsUser")
                ? "the platform wants to choose the pod's user: set the chart's run.platformChoosesUser to true, and retry; "
                        + refusal
                : refusal;
    }

    public RunState withPod(Agent agent, PodState pod) {
        if (pod.pod().isMarkedForDeletion()) {
            return new RunState.Waiting(
                    Reason.STOPPING,
                    "the pod is being stopped: " + pod.disruption().orElseThrow(),
                    RECHECK);
        }
        RunState state = progress(agent, pod);
        if (!(state instanceof RunState.Waiting waiting) || !pod.isScheduled() || pod.haveAllContainersStarted()) {
            return state;
        }
        String started = pod.status().getStartTime();
        Instant since = started == null ? Timestamps.created(pod.pod()).plus(PENDING_TIMEOUT) : Instant.parse(started);
        Duration left = Duration.between(now, since.plus(START_TIMEOUT));
        return left.isPositive()
                ? new RunState.Waiting(waiting.reason(), waiting.message(), requireNonNullElse(waiting.recheck(), left))
                : RunState.Ended.failed(
                        Reason.POD_NOT_STARTED,
                        "the agent had not started an hour after its pod reached a node: " + waiting.message());
    }

    private RunState progress(Agent agent, PodState pod) {
        Optional<String> gate = pod.otherGate();
        if (gate.isPresent()) {
            return new RunState.Waiting(
                    Reason.JOB_SUSPENDED, "the scheduling gate " + gate.get() + " holds the pod back", null);
        }
        if (!pod.isScheduled()) {
            return pending(
                    pod.isGated() ? now : Timestamps.waitingSince(agent, Reason.POD_NOT_SCHEDULED, now),
                    Reason.POD_NOT_SCHEDULED,
                    pod.condition("PodScheduled", "False")
                            .filter(condition -> !"SchedulingGated".equals(condition.getReason()))
                            .map(PodCondition::getMessage)
                            .orElse("waiting for the pod to be scheduled to a node"));
        }
        Optional<StartError> stuck = pod.containers()
                .flatMap(container -> StartError.of(container).stream())
                .findFirst();
        if (stuck.isPresent()) {
            return cannotStart(agent, stuck.get(), pod);
        }
        if (pod.termination(RunContainers.AGENT).isPresent()
                || (!pod.hasContainer(RunContainers.AGENT) && pod.hasStarted(RunContainers.COURIER))) {
            return new RunState.Waiting(Reason.DELIVERING, "the courier is checking and delivering the work", RECHECK);
        }
        if (pod.hasStarted(RunContainers.AGENT)) {
            return new RunState.Waiting(Reason.AGENT_RUNNING, "the agent is running", null);
        }
        return pod.hasStarted(RunContainers.INIT)
                ? new RunState.Waiting(Reason.PREPARING, "cloning the repositories and starting the agent", null)
                : new RunState.Waiting(Reason.POD_STARTING, warningIfSlow(pod).orElse("the pod is starting"), RECHECK);
    }

    private RunState cannotStart(Agent agent, StartError reported, PodState pod) {
        StartError error = reported.lacksCause()
                ? evidence.latestWarning(pod.pod()).map(reported::withCause).orElse(reported)
                : reported;
        // One of the Station's own sidecars that cannot start is no reason to discard the agent's work.
        boolean agentCanContinue = pod.hasStarted(RunContainers.AGENT)
                && !RunContainers.hasRole(error.container(), RunContainer.Role.SUPPORT);
        Instant since = Timestamps.waitingSince(agent, Reason.CONTAINER_CANNOT_START, now);
        Duration left = error.timeLimit()
                .filter(_ -> !agentCanContinue)
                .map(limit -> Duration.between(now, since.plus(limit)))
                .orElse(null);
        return left == null || left.isPositive()
                ? new RunState.Waiting(Reason.CONTAINER_CANNOT_START, error.message(), left)
                : RunState.Ended.failed(Reason.CONTAINER_CANNOT_START, error.message() + "; " + error.advice());
    }

    /** The Job's Events and the pod are watched, so only the time limit needs a timer. */
    private RunState pending(Instant since, Reason reason, String message) {
        Duration left = Duration.between(now, since.plus(PENDING_TIMEOUT));
        return left.isPositive()
                ? new RunState.Waiting(reason, message, left)
                : RunState.Ended.failed(
                        reason, "the pod did not start within " + PENDING_TIMEOUT.toMinutes() + " minutes: " + message);
    }

    /** Events are worth a request only once the node has taken longer than usual. */
    private Optional<String> warningIfSlow(PodState pod) {
        return now.isBefore(pod.lastProgress().plus(USUAL_START_TIME))
                ? Optional.empty()
                : evidence.latestWarning(pod.pod());
    }
}
