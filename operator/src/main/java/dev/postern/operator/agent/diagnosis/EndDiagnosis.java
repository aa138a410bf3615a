package dev.postern.operator.agent.diagnosis;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.postern.common.text.StreamTail;
import dev.postern.crds.Reason;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.run.StationVolumes;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the result of a run from its pod. Only the kubelet and the courier are trusted. The agent's log can supply
 * the text of a failure, but never the outcome.
 */
public record EndDiagnosis(PodState pod, Evidence evidence, Instant now, int outputBytes) {
    /** The containers of a run exit together, and the kubelet may report their ends in any order. */
    private static final Duration EXIT_REPORT_DELAY = Duration.ofSeconds(10);

    /** For how long a courier whose log cannot be read is assumed to be keeping a failed agent's work. */
    private static final Duration UNREADABLE_COURIER_TIMEOUT = Duration.ofMinutes(3);

    private static final Pattern FULL_VOLUME = Pattern.compile("EmptyDir volume \"([^\"]+)\" exceeds");

    /** Returns empty while the run is in progress. */
    public Optional<RunState> diagnose() {
        return pod.failedInitContainer()
                .map(container -> failure(container, null))
                .or(() -> pod.hasContainer(RunContainers.COURIER) ? withCourier() : withoutCourier())
                .map(state -> state instanceof RunState.Ended && pod.hasStarted(RunContainers.GATEWAY)
                        ? waitForExit(RunContainers.GATEWAY, "the gateway to report its token count")
                                .orElse(state)
                        : state);
    }

    private Optional<RunState> withoutCourier() {
        return failedContainer()
                .map(container -> failure(container, null))
                .or(() -> pod.termination(RunContainers.AGENT)
                        .map(_ -> ended(Reason.COMPLETED, "the agent succeeded", 0, null)))
                .or(() -> disruptionIfEnded().map(cause -> ended(Reason.POD_DISRUPTED, cause, 1, null)));
    }

    private Optional<RunState> withCourier() {
        return pod.termination(RunContainers.COURIER)
                .map(this::afterCourier)
                .or(() -> disruptionIfEnded()
                        .flatMap(_ -> Event.last(log(RunContainers.COURIER), Event.Delivery.class))
                        .map(report -> fromDelivery(report, true)))
                .or(() -> disruptionIfEnded()
                        .map(cause -> ended(
                                Reason.POD_DISRUPTED,
                                cause,
                                1,
                                pod.isGated() ? Event.Delivery.skipped(cause) : Event.Delivery.lost(cause))))
                .or(() -> failedContainer()
                        .filter(container -> container.equals(RunContainers.GATEWAY) || !courierWillReport())
                        .map(container -> failure(container, Event.Delivery.withoutAgentResult())));
    }

    /** A failed gateway counts only if the supervisor never connected to it, and would therefore wait for it for good. */
    private Optional<String> failedContainer() {
        if (pod.hasFailed(RunContainers.GATEWAY)
                && pod.termination(RunContainers.AGENT).isEmpty()
                && gatewayReport().isEmpty()) {
            return Optional.of(RunContainers.GATEWAY);
        }
        return Optional.of(RunContainers.AGENT).filter(pod::hasFailed);
    }

    private Optional<String> disruptionIfEnded() {
        return pod.hasEnded()
                ? Optional.of(describeDisruption(pod.disruption().orElse("no reason was given")))
                : Optional.empty();
    }

    /** Returns empty once the container has exited, or the kubelet has had time to report that. */
    private Optional<RunState> waitForExit(String container, String what) {
        Duration grace = Duration.between(now, pod.lastProgress().plus(EXIT_REPORT_DELAY));
        return pod.hasContainer(container)
                        && pod.termination(container).isEmpty()
                        && !pod.hasEnded()
                        && grace.isPositive()
                ? Optional.of(new RunState.Waiting(Reason.DELIVERING, "waiting for " + what, grace))
                : Optional.empty();
    }

    /** The courier logs an event when the supervisor connects. If that never happened, the courier waits for good. */
    private boolean courierWillReport() {
        return pod.hasStarted(RunContainers.COURIER)
                && evidence.log(pod, RunContainers.COURIER)
                        .map(log -> Event.last(log, Event.Lifecycle.class).isPresent()
                                || Event.last(log, Event.Delivery.class).isPresent())
                        .orElse(now.isBefore(pod.lastProgress().plus(UNREADABLE_COURIER_TIMEOUT)));
    }

    private RunState afterCourier(ContainerStateTerminated courier) {
        // The kubelet cuts a termination message that is long, and a courier that is killed leaves none.
        Optional<Event.Delivery> reported = Event.last(
                        requireNonNullElse(courier.getMessage(), ""), Event.Delivery.class)
                .or(() -> Event.last(log(RunContainers.COURIER), Event.Delivery.class));
        Optional<RunState> late =
                reported.flatMap(_ -> waitForExit(RunContainers.AGENT, "the agent's container to exit"));
        if (late.isPresent()) {
            return late.get();
        }
        return fromDelivery(
                reported.orElseGet(() -> Event.Delivery.lost(describeExit(RunContainers.COURIER, courier))),
                reported.isPresent());
    }

    private RunState fromDelivery(Event.Delivery delivery, boolean reported) {
        if (delivery.succeeded()) {
            return delivery.url() == null
                    ? ended(
                            Reason.NO_NEW_COMMITS,
                            "the agent made no new commits, so there was nothing to deliver",
                            0,
                            delivery)
                    : ended(Reason.PULL_REQUEST_OPENED, delivery.url(), 0, delivery);
        }
        if (pod.hasFailed(RunContainers.AGENT)) {
            return failure(RunContainers.AGENT, delivery);
        }
        Optional<String> disruption = pod.disruption();
        boolean ownFailure = reported && delivery.status() == Event.Delivery.Outcome.FAILED;
        return disruption.isPresent() && !ownFailure
                ? ended(Reason.POD_DISRUPTED, describeDisruption(disruption.get()), 1, delivery)
                : new RunState.Ended(
                        Reason.DELIVERY_FAILED,
                        "pull request delivery failed: " + delivery.reason(),
                        1,
                        delivery,
                        agentAndCourierLogs(),
                        gatewayReport());
    }

    /** Kept work is left out, because it is Base64, and not everyone who may read an Agent may read it. */
    private String agentAndCourierLogs() {
        String courier = log(RunContainers.COURIER)
                .lines()
                .filter(line -> !Event.isAboutKeptWork(line))
                .map(line -> line + "\n")
                .collect(joining());
        return StreamTail.of(log(RunContainers.AGENT) + StreamTail.of(courier, outputBytes / 4), outputBytes);
    }

    private RunState ended(Reason reason, String message, int exitCode, Event.@Nullable Delivery delivery) {
        return new RunState.Ended(reason, message, exitCode, delivery, log(RunContainers.AGENT), gatewayReport());
    }

    /** The gateway logs its counts as they change, so the log has them even if the gateway was killed. */
    private GatewayReport gatewayReport() {
        return pod.termination(RunContainers.GATEWAY)
                .map(end -> GatewayReport.in(requireNonNullElse(end.getMessage(), "")))
                .filter(report -> !report.isEmpty())
                .orElseGet(() -> GatewayReport.in(log(RunContainers.GATEWAY)));
    }

    /** The failure of the agent, the gateway or an init container. That container's log becomes the output. */
    private RunState failure(String container, Event.@Nullable Delivery delivery) {
        ContainerStateTerminated end = pod.termination(container).orElseThrow();
        Optional<String> disruption = pod.disruption();
        Reason reason = disruption.isPresent()
                ? Reason.POD_DISRUPTED
                : outOfMemory(end)
                        ? Reason.OUT_OF_MEMORY
                        : RunContainers.named(container)
                                .map(RunContainer::failureReason)
                                .orElse(Reason.INIT_FAILED);
        String message = disruption
                .map(EndDiagnosis::describeDisruption)
                .or(() -> reportedFailure(container, end))
                .orElseGet(() -> describeExit(container, end));
        return new RunState.Ended(reason, message, end.getExitCode(), delivery, log(container), gatewayReport());
    }

    /**
     * The agent can write its own container's termination message, so the log is read instead. In the log, the supervisor
     * quotes any line of the agent's that imitates an event.
     */
    private Optional<String> reportedFailure(String container, ContainerStateTerminated end) {
        String last = container.equals(RunContainers.INIT) ? requireNonNullElse(end.getMessage(), "") : log(container);
        return Event.last(last, Event.Lifecycle.class)
                .filter(_ -> !outOfMemory(end))
                .map(Event.Lifecycle::reason);
    }

    private static String describeDisruption(String cause) {
        return "the pod was stopped: " + cause.strip().replaceFirst("\\.$", "") + diskAdvice(cause);
    }

    /** The limits on the pod and on Postern's volumes all follow from the agent's. */
    private static String diskAdvice(String cause) {
        Matcher volume = FULL_VOLUME.matcher(cause);
        boolean isVolume = volume.find();
        if (isVolume && !StationVolumes.isReserved(volume.group(1))) {
            return "; raise the sizeLimit of that volume in the Station's template";
        }
        if (isVolume || cause.contains("ephemeral local storage") || cause.contains("local ephemeral storage")) {
            return "; raise limits.ephemeral-storage in " + limitSetting(RunContainers.AGENT);
        }
        return cause.contains("low on resource: ephemeral-storage")
                ? "; to get a node with more room, raise requests.ephemeral-storage in "
                        + limitSetting(RunContainers.AGENT)
                : "";
    }

    private String describeExit(String container, ContainerStateTerminated end) {
        if (outOfMemory(end)) {
            return "the container " + container + " ran out of memory (OOMKilled)"
                    + pod.memoryLimit(container)
                            .map(limit -> " at its limit of " + limit)
                            .orElse("") + "; raise limits.memory in " + limitSetting(container);
        }
        String detail =
                "StartError".equals(end.getReason()) ? requireNonNullElse(end.getMessage(), "") : lastLine(container);
        return "the container " + container + " ended with exit code " + end.getExitCode()
                + (detail.isEmpty() ? "" : ": " + detail);
    }

    private static String limitSetting(String container) {
        return RunContainers.named(container)
                .map(own -> own.role() == RunContainer.Role.AGENT
                        ? "the Station's container agent, or in the chart's run.resources.agent if the Station sets none"
                        : "the chart's run.resources." + container)
                .orElse("the Station's template");
    }

    private static boolean outOfMemory(ContainerStateTerminated end) {
        return "OOMKilled".equals(end.getReason());
    }

    private String lastLine(String container) {
        String lines = log(container).stripTrailing();
        return lines.substring(lines.lastIndexOf('\n') + 1);
    }

    private String log(String container) {
        return pod.hasStarted(container) ? evidence.log(pod, container).orElse("") : "";
    }
}
