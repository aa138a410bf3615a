package dev.postern.operator.agent.diagnosis;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Agent;
import dev.postern.crds.Reason;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.Timestamps;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Explains a run that has not ended, and ends the ones that will never get going. */
public record StartDiagnosis(Evidence evidence, Instant now) {
    /** How long a pod may take to be created, and again to be scheduled. */
    public static final Duration PATIENCE = Duration.ofMinutes(30);

    /** How long it may then take to pull its images, mount its volumes and clone. */
    static final Duration STARTING = Duration.ofHours(1);

    /** Long enough for the kubelet's second attempt. */
    private static final Duration SECOND_ATTEMPT = Duration.ofSeconds(15);

    private static final Duration RECHECK = Duration.ofSeconds(10);

    private static final Set<String> CANNOT_START = Set.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "CreateContainerConfigError",
            "CreateContainerError");

    private static final Pattern MAY_PASS = Pattern.compile(
            "(?i)QPS exceeded|too ?many ?requests|Internal Server Error|Bad Gateway|Service Unavailable|time-?out|connection reset|unexpected EOF");

    public RunState withoutPod(Agent agent, Job job) {
        String message = explanation(job).orElse("waiting for the pod to be created");
        return QuotaRefusal.isExhausted(message)
                ? new RunState.Waiting(Reason.QUOTA_EXHAUSTED, QuotaRefusal.steady(message), RECHECK)
                : unscheduled(
                        Timestamps.waitingSince(agent, Reason.POD_NOT_CREATED, now),
                        Reason.POD_NOT_CREATED,
                        QuotaRefusal.steady(message));
    }

    public RunState of(Agent agent, PodState pod) {
        if (pod.pod().isMarkedForDeletion()) {
            return new RunState.Waiting(
                    Reason.STOPPING,
                    "the pod is being stopped: " + pod.disruption().orElseThrow(),
                    RECHECK);
        }
        RunState state = progress(agent, pod);
        if (!(state instanceof RunState.Waiting waiting)
                || pod.pod().getSpec().getNodeName() == null
                || pod.isAtWork()) {
            return state;
        }
        String started = pod.status().getStartTime();
        Instant since = started == null ? Timestamps.created(pod.pod()).plus(PATIENCE) : Instant.parse(started);
        Duration left = Duration.between(now, since.plus(STARTING));
        return left.isPositive()
                ? new RunState.Waiting(waiting.reason(), waiting.message(), requireNonNullElse(waiting.recheck(), left))
                : RunState.Ended.failed(
                        Reason.POD_NOT_STARTED,
                        "the agent had not started an hour after its pod reached a node: " + waiting.message());
    }

    private RunState progress(Agent agent, PodState pod) {
        if (pod.pod().getSpec().getNodeName() == null) {
            return unscheduled(
                    pod.isGated() ? now : Timestamps.waitingSince(agent, Reason.POD_NOT_SCHEDULED, now),
                    Reason.POD_NOT_SCHEDULED,
                    pod.condition("PodScheduled", "False")
                            .filter(condition -> !"SchedulingGated".equals(condition.getReason()))
                            .map(PodCondition::getMessage)
                            .orElse("waiting for a node"));
        }
        Optional<ContainerStatus> stuck = pod.containers()
                .filter(container -> container.getState().getWaiting() != null
                        && CANNOT_START.contains(requireNonNullElse(
                                container.getState().getWaiting().getReason(), "")))
                .findFirst();
        if (stuck.isPresent()) {
            return stuck(stuck.get(), pod);
        }
        if (pod.end(RunContainers.AGENT).isPresent()
                || (!pod.has(RunContainers.AGENT) && pod.hasStarted(RunContainers.COURIER))) {
            return new RunState.Waiting(Reason.DELIVERING, "the courier is at work", RECHECK);
        }
        if (pod.hasStarted(RunContainers.AGENT)) {
            return new RunState.Waiting(Reason.AGENT_RUNNING, "the agent is at work", null);
        }
        return pod.hasStarted(RunContainers.INIT)
                ? new RunState.Waiting(Reason.PREPARING, "cloning, and starting the agent", null)
                : new RunState.Waiting(
                        Reason.POD_STARTING, explanation(pod.pod()).orElse("the pod is starting"), RECHECK);
    }

    private RunState stuck(ContainerStatus container, PodState pod) {
        ContainerStateWaiting waiting = container.getState().getWaiting();
        String cause = requireNonNullElse(waiting.getMessage(), "");
        String message = waiting.getReason().contains("Image")
                ? "the image " + container.getImage() + " of container " + container.getName() + " cannot be pulled ("
                        + waiting.getReason() + "): " + cause
                : "the container " + container.getName() + " cannot start (" + waiting.getReason() + "): " + cause;
        Duration left = Duration.between(now, pod.lastProgress().plus(SECOND_ATTEMPT));
        // A sidecar that cannot start is no reason to throw away what the agent is doing.
        boolean agentAtWork = pod.hasStarted(RunContainers.AGENT)
                && !RunContainers.hasRole(container.getName(), RunContainer.Role.SIDECAR);
        if (agentAtWork || MAY_PASS.matcher(cause).find()) {
            return new RunState.Waiting(Reason.CONTAINER_CANNOT_START, message, null);
        }
        return left.isPositive()
                ? new RunState.Waiting(Reason.CONTAINER_CANNOT_START, message, left)
                : RunState.Ended.failed(Reason.CONTAINER_CANNOT_START, message);
    }

    private RunState unscheduled(Instant since, Reason reason, String message) {
        return now.isBefore(since.plus(PATIENCE))
                ? new RunState.Waiting(reason, message, RECHECK)
                : RunState.Ended.failed(
                        reason, "the pod did not start in " + PATIENCE.toMinutes() + " minutes: " + message);
    }

    /** Events are only worth a request once the usual time has passed. */
    private Optional<String> explanation(HasMetadata slow) {
        return now.isBefore(Timestamps.created(slow).plusSeconds(5)) ? Optional.empty() : evidence.warning(slow);
    }
}
