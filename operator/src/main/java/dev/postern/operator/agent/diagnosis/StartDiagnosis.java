package dev.postern.operator.agent.diagnosis;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Explains a run that has not ended, and fails one that will never start. */
public record StartDiagnosis(Evidence evidence, Instant now) {
    /** How long a pod may take to be created, and again to be scheduled. */
    public static final Duration PENDING_TIMEOUT = Duration.ofMinutes(30);

    /** How long it may then take to pull its images, mount its volumes and clone. */
    static final Duration START_TIMEOUT = Duration.ofHours(1);

    /** Long enough for the kubelet's second attempt. */
    private static final Duration KUBELET_RETRY_TIME = Duration.ofSeconds(15);

    private static final Duration USUAL_START_TIME = Duration.ofSeconds(5);
    private static final Duration RECHECK = Duration.ofSeconds(10);

    private static final Set<String> CANNOT_START = Set.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "CreateContainerConfigError",
            "CreateContainerError");

    private static final Pattern TRANSIENT_CAUSE = Pattern.compile(
            "(?i)QPS exceeded|too ?many ?requests|Internal Server Error|Bad Gateway|Service Unavailable|time-?out|connection reset|unexpected EOF");

    public RunState withoutPod(Agent agent, Job job) {
        Optional<String> warning = evidence.latestWarning(job);
        if (warning.filter(QuotaRefusal::isExhausted).isPresent()) {
            return new RunState.Waiting(Reason.QUOTA_EXHAUSTED, QuotaRefusal.waitingMessage(warning.get()), null);
        }
        return pending(
                Timestamps.waitingSince(agent, Reason.POD_NOT_CREATED, now),
                Reason.POD_NOT_CREATED,
                warning.map(QuotaRefusal::withoutVolatileParts).orElse("waiting for the pod to be created"));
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
        if (!pod.isScheduled()) {
            return pending(
                    pod.isGated() ? now : Timestamps.waitingSince(agent, Reason.POD_NOT_SCHEDULED, now),
                    Reason.POD_NOT_SCHEDULED,
                    pod.condition("PodScheduled", "False")
                            .filter(condition -> !"SchedulingGated".equals(condition.getReason()))
                            .map(PodCondition::getMessage)
                            .orElse("waiting for the pod to be scheduled to a node"));
        }
        Optional<ContainerStatus> stuck = pod.containers()
                .filter(container -> container.getState().getWaiting() != null
                        && CANNOT_START.contains(requireNonNullElse(
                                container.getState().getWaiting().getReason(), "")))
                .findFirst();
        if (stuck.isPresent()) {
            return cannotStart(stuck.get(), pod);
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

    private RunState cannotStart(ContainerStatus container, PodState pod) {
        ContainerStateWaiting waiting = container.getState().getWaiting();
        String cause = requireNonNullElse(waiting.getMessage(), "");
        String message = waiting.getReason().contains("Image")
                ? "the image " + container.getImage() + " of the container " + container.getName()
                        + " cannot be pulled (" + waiting.getReason() + "): " + cause
                : "the container " + container.getName() + " cannot start (" + waiting.getReason() + "): " + cause;
        String advice = waiting.getReason().contains("Image")
                ? "; check the image's name and its pull secret"
                : "; check the Secrets and ConfigMaps that the container refers to";
        Duration left = Duration.between(now, pod.lastProgress().plus(KUBELET_RETRY_TIME));
        // One of the Station's own sidecars that cannot start is no reason to discard the agent's work.
        boolean agentCanContinue = pod.hasStarted(RunContainers.AGENT)
                && !RunContainers.hasRole(container.getName(), RunContainer.Role.SUPPORT);
        if (agentCanContinue || TRANSIENT_CAUSE.matcher(cause).find()) {
            return new RunState.Waiting(Reason.CONTAINER_CANNOT_START, message, null);
        }
        return left.isPositive()
                ? new RunState.Waiting(Reason.CONTAINER_CANNOT_START, message, left)
                : RunState.Ended.failed(Reason.CONTAINER_CANNOT_START, message + advice);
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
