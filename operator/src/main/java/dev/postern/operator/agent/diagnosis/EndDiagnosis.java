package dev.postern.operator.agent.diagnosis;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.postern.common.text.StreamTail;
import dev.postern.crds.Reason;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the result of a run from its pod. Only the kubelet and the courier are believed: the agent's log may
 * word a failure, but it decides nothing.
 */
public record EndDiagnosis(PodState pod, Evidence evidence, Instant now, int outputBytes) {

    /** The containers of a run exit together, and the kubelet may report their ends in any order. */
    private static final Duration LATE_EXIT = Duration.ofSeconds(10);

    /** For how long a courier whose log cannot be read is assumed to be keeping a failed agent's work. */
    private static final Duration KEEPING = Duration.ofMinutes(3);

    /** Empty while the run goes on. */
    public Optional<RunState> verdict() {
        return pod.failedInitContainer()
                .map(container -> failure(container, null))
                .or(() -> pod.has(RunContainers.COURIER) ? withCourier() : withoutCourier())
                .map(state -> state instanceof RunState.Ended && pod.hasStarted(RunContainers.GATEWAY)
                        ? awaiting(RunContainers.GATEWAY, "the gateway's last count")
                                .orElse(state)
                        : state);
    }

    private Optional<RunState> withoutCourier() {
        return failedContainer()
                .map(container -> failure(container, null))
                .or(() ->
                        pod.end(RunContainers.AGENT).map(_ -> ended(Reason.COMPLETED, "the agent succeeded", 0, null)))
                .or(() -> cutShort().map(cause -> ended(Reason.POD_DISRUPTED, cause, 1, null)));
    }

    private Optional<RunState> withCourier() {
        return pod.end(RunContainers.COURIER)
                .map(this::afterCourier)
                .or(() -> cutShort()
                        .flatMap(_ -> Event.last(log(RunContainers.COURIER), Event.Delivery.class))
                        .map(report -> judge(report, true)))
                .or(() -> cutShort()
                        .map(cause -> ended(
                                Reason.POD_DISRUPTED,
                                cause,
                                1,
                                pod.isGated() ? Event.Delivery.skipped(cause) : Event.Delivery.lost(cause))))
                .or(() -> failedContainer()
                        .filter(container -> container.equals(RunContainers.GATEWAY) || !courierWillReport())
                        .map(container -> failure(container, Event.Delivery.withoutAgentResult())));
    }

    /** The agent, or a gateway that died before the supervisor connected, which would wait for it for good. */
    private Optional<String> failedContainer() {
        boolean gatewayFailed = pod.end(RunContainers.GATEWAY)
                .filter(end -> end.getExitCode() != 0)
                .isPresent();
        if (gatewayFailed && pod.end(RunContainers.AGENT).isEmpty() && usage() == null) {
            return Optional.of(RunContainers.GATEWAY);
        }
        return agentFailed() ? Optional.of(RunContainers.AGENT) : Optional.empty();
    }

    /** Why, if nothing more will be heard of the pod. */
    private Optional<String> cutShort() {
        return pod.hasEnded() ? Optional.of(stopped(pod.disruption().orElse("no reason was given"))) : Optional.empty();
    }

    /** Empty once the container has ended, or has had its moment to. */
    private Optional<RunState> awaiting(String container, String what) {
        Duration grace = Duration.between(now, pod.lastProgress().plus(LATE_EXIT));
        return pod.has(container) && pod.end(container).isEmpty() && !pod.hasEnded() && grace.isPositive()
                ? Optional.of(new RunState.Waiting(Reason.DELIVERING, "waiting for " + what, grace))
                : Optional.empty();
    }

    private boolean agentFailed() {
        return pod.end(RunContainers.AGENT)
                .filter(end -> end.getExitCode() != 0)
                .isPresent();
    }

    /** It logs an event when the supervisor connects; one that never did leaves it waiting for good. */
    private boolean courierWillReport() {
        return pod.hasStarted(RunContainers.COURIER)
                && evidence.log(pod.pod(), RunContainers.COURIER)
                        .map(log -> Event.last(log, Event.Lifecycle.class).isPresent()
                                || Event.last(log, Event.Delivery.class).isPresent())
                        .orElse(now.isBefore(pod.lastProgress().plus(KEEPING)));
    }

    private RunState afterCourier(ContainerStateTerminated courier) {
        // The kubelet cuts a termination message that is long, and a courier that is killed leaves none.
        Optional<Event.Delivery> reported = Event.last(
                        requireNonNullElse(courier.getMessage(), ""), Event.Delivery.class)
                .or(() -> Event.last(log(RunContainers.COURIER), Event.Delivery.class));
        Optional<RunState> late = reported.flatMap(_ -> awaiting(RunContainers.AGENT, "the agent's container to end"));
        if (late.isPresent()) {
            return late.get();
        }
        return judge(
                reported.orElseGet(() -> Event.Delivery.lost(death(RunContainers.COURIER, courier))),
                reported.isPresent());
    }

    private RunState judge(Event.Delivery delivery, boolean reported) {
        if (delivery.succeeded()) {
            return delivery.url() == null
                    ? ended(Reason.NO_NEW_COMMITS, "there were no new commits", 0, delivery)
                    : ended(Reason.PULL_REQUEST_OPENED, delivery.url(), 0, delivery);
        }
        if (agentFailed()) {
            return failure(RunContainers.AGENT, delivery);
        }
        Optional<String> disruption = pod.disruption();
        boolean ownFailure = reported && delivery.status() == Event.Delivery.Outcome.FAILED;
        return disruption.isPresent() && !ownFailure
                ? ended(Reason.POD_DISRUPTED, stopped(disruption.get()), 1, delivery)
                : new RunState.Ended(
                        Reason.DELIVERY_FAILED,
                        "pull request delivery failed: " + delivery.reason(),
                        1,
                        delivery,
                        agentAndCourier(),
                        usage());
    }

    /** Kept work is no reading matter, and is not for everyone who may read an Agent. */
    private String agentAndCourier() {
        String courier = log(RunContainers.COURIER)
                .lines()
                .filter(line -> !line.startsWith("{\"kind\":\"chunk\"") && !line.startsWith("{\"kind\":\"kept\""))
                .map(line -> line + "\n")
                .collect(joining());
        return StreamTail.of(log(RunContainers.AGENT) + StreamTail.of(courier, outputBytes / 4), outputBytes);
    }

    private RunState ended(Reason reason, String message, int exitCode, Event.@Nullable Delivery delivery) {
        return new RunState.Ended(reason, message, exitCode, delivery, log(RunContainers.AGENT), usage());
    }

    /** The gateway logs its count after each call, so one that was killed has left it too. */
    private Event.@Nullable Usage usage() {
        return pod.end(RunContainers.GATEWAY)
                .flatMap(end -> Event.last(requireNonNullElse(end.getMessage(), ""), Event.Usage.class))
                .or(() -> Event.last(log(RunContainers.GATEWAY), Event.Usage.class))
                .orElse(null);
    }

    /** For the agent, the gateway or an init container, whose log then is the output. */
    private RunState failure(String container, Event.@Nullable Delivery delivery) {
        ContainerStateTerminated end = pod.end(container).orElseThrow();
        Optional<String> disruption = pod.disruption();
        Reason reason = disruption.isPresent()
                ? Reason.POD_DISRUPTED
                : outOfMemory(end)
                        ? Reason.OUT_OF_MEMORY
                        : RunContainers.named(container)
                                .map(RunContainer::failureReason)
                                .orElse(Reason.INIT_FAILED);
        String message = disruption
                .map(EndDiagnosis::stopped)
                .or(() -> ownWords(container, end))
                .orElseGet(() -> death(container, end));
        return new RunState.Ended(reason, message, end.getExitCode(), delivery, log(container), usage());
    }

    /** The supervisor quotes a line that imitates its own. Of the termination messages, the agent can write its container's. */
    private Optional<String> ownWords(String container, ContainerStateTerminated end) {
        String last = container.equals(RunContainers.INIT) ? requireNonNullElse(end.getMessage(), "") : log(container);
        return Event.last(last, Event.Lifecycle.class)
                .filter(_ -> !outOfMemory(end))
                .map(Event.Lifecycle::reason);
    }

    private static String stopped(String cause) {
        return "the pod was stopped: " + cause;
    }

    private String death(String container, ContainerStateTerminated end) {
        if (outOfMemory(end)) {
            return "the container " + container + " ran out of memory (OOMKilled)";
        }
        String detail =
                "StartError".equals(end.getReason()) ? requireNonNullElse(end.getMessage(), "") : lastLine(container);
        return "the container " + container + " ended with exit code " + end.getExitCode()
                + (detail.isEmpty() ? "" : ": " + detail);
    }

    private static boolean outOfMemory(ContainerStateTerminated end) {
        return "OOMKilled".equals(end.getReason());
    }

    private String lastLine(String container) {
        String lines = log(container).stripTrailing();
        return lines.substring(lines.lastIndexOf('\n') + 1);
    }

    private String log(String container) {
        return pod.hasStarted(container) ? evidence.log(pod.pod(), container).orElse("") : "";
    }
}
