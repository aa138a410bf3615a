package dev.postern.operator.agent.diagnosis;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.postern.common.text.StreamTail;
import dev.postern.crds.Reason;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.protocol.event.CheckResult;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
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

    /** A failed gateway counts only if the supervisor never connected to it, and would therefore wait for it forever. */
    private Optional<String> failedContainer() {
        if (pod.hasFailed(RunContainers.GATEWAY)
                && pod.termination(RunContainers.AGENT).isEmpty()
                && gatewayReport().isEmpty()) {
            return Optional.of(RunContainers.GATEWAY);
        }
        return Stream.of(RunContainers.AGENT, RunContainers.VERIFIER)
                .filter(pod::hasFailed)
                .findFirst();
    }

    private Optional<String> disruptionIfEnded() {
        return pod.hasEnded()
                ? Optional.of(ContainerExit.describeDisruption(pod.disruption().orElse("no reason was given")))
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

    /** The courier logs an event when the supervisor connects. If that never happened, the courier waits forever. */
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
                reported.flatMap(delivery -> waitForExit(RunContainers.AGENT, "the agent's container to exit")
                        .or(() -> waitForExit(RunContainers.VERIFIER, "the verifier to exit")
                                .filter(_ -> delivery.cause() == Event.Delivery.Cause.VERIFIER)));
        if (late.isPresent()) {
            return late.get();
        }
        return fromDelivery(
                reported.orElseGet(() -> Event.Delivery.lost(describeExit(RunContainers.COURIER, courier))),
                reported.isPresent());
    }

    /** @param reported whether the delivery is the courier's own report, and not one that was made up because that is lost */
    private RunState fromDelivery(Event.Delivery delivery, boolean reported) {
        return delivery.succeeded() ? deliverySuccess(delivery) : deliveryFailure(delivery, reported);
    }

    private RunState deliverySuccess(Event.Delivery delivery) {
        boolean checksPassed = delivery.checks().stream().allMatch(CheckResult::passed);
        if (delivery.status() == Event.Delivery.Outcome.HELD) {
            String draft = checksPassed ? "" : "; its checks failed, so it would be a draft";
            return ended(Reason.WORK_HELD, "the work is held, and nothing was pushed" + draft, 0, delivery);
        }
        if (delivery.url() == null) {
            return ended(
                    Reason.NO_NEW_COMMITS,
                    "the agent made no new commits, so there was nothing to deliver",
                    0,
                    delivery);
        }
        String draft = checksPassed ? "" : " is a draft, since its checks failed";
        return ended(Reason.PULL_REQUEST_OPENED, delivery.url() + draft, 0, delivery);
    }

    private RunState deliveryFailure(Event.Delivery delivery, boolean reported) {
        Optional<String> disruption = pod.disruption();
        if (delivery.cause() == Event.Delivery.Cause.VERIFIER && disruption.isEmpty()) {
            return verifierFailure(delivery);
        }
        if (pod.hasFailed(RunContainers.AGENT)) {
            return failure(RunContainers.AGENT, delivery);
        }
        if (delivery.cause() == Event.Delivery.Cause.CHECKS) {
            return courierFailure(Reason.CHECKS_FAILED, String.valueOf(delivery.reason()), delivery);
        }
        boolean failedByItself = reported
                && delivery.status() == Event.Delivery.Outcome.FAILED
                && delivery.cause() != Event.Delivery.Cause.VERIFIER;
        return disruption.isPresent() && !failedByItself
                ? ended(Reason.POD_DISRUPTED, ContainerExit.describeDisruption(disruption.get()), 1, delivery)
                : courierFailure(
                        Reason.DELIVERY_FAILED, "pull request delivery failed: " + delivery.reason(), delivery);
    }

    private RunState courierFailure(Reason reason, String message, Event.Delivery delivery) {
        return new RunState.Ended(reason, message, 1, delivery, agentAndCourierLogs(), gatewayReport());
    }

    /** The courier knows what the verifier was doing, and the kubelet knows how it ended. */
    private RunState verifierFailure(Event.Delivery delivery) {
        Optional<ContainerStateTerminated> end =
                pod.termination(RunContainers.VERIFIER).filter(found -> found.getExitCode() != 0);
        return new RunState.Ended(
                end.filter(ContainerExit::outOfMemory).isPresent() ? Reason.OUT_OF_MEMORY : Reason.VERIFIER_FAILED,
                delivery.reason()
                        + end.map(found -> ": " + ContainerExit.describe(pod, RunContainers.VERIFIER, found, () -> ""))
                                .orElse(""),
                1,
                delivery,
                log(RunContainers.VERIFIER),
                gatewayReport());
    }

    /** Kept work is left out, because it is Base64, and not everyone who may read an Agent may read it. */
    private String agentAndCourierLogs() {
        String courier = log(RunContainers.COURIER)
                .lines()
                .filter(line -> !Event.isAboutKeptWork(line) && !Event.isReport(line))
                .map(line -> line + "\n")
                .collect(joining());
        return StreamTail.of(log(RunContainers.AGENT) + StreamTail.of(courier, outputBytes / 4), outputBytes);
    }

    private RunState ended(Reason reason, String message, int exitCode, Event.@Nullable Delivery delivery) {
        return new RunState.Ended(reason, message, exitCode, delivery, log(RunContainers.AGENT), gatewayReport());
    }

    /** The gateway logs its counts as they change, so the log has them even if the gateway was killed. */
    private GatewayReport gatewayReport() {
        Optional<ContainerStateTerminated> end = pod.termination(RunContainers.GATEWAY);
        String message = end.map(ContainerStateTerminated::getMessage).orElse("");
        if (GatewayReport.isWhole(message)) {
            return GatewayReport.in(message, false);
        }
        String events = message + "\n" + log(RunContainers.GATEWAY);
        boolean hasFinalCount = end.filter(found -> found.getExitCode() == 0).isPresent()
                && !GatewayReport.in(events, false).isEmpty();
        return GatewayReport.in(events, !hasFinalCount && mayHaveCalledModel());
    }

    /** The last status of a pod that is gone may be out of date. */
    private boolean mayHaveCalledModel() {
        return pod.hasContainer(RunContainers.GATEWAY)
                && pod.isScheduled()
                && pod.failedInitContainer().isEmpty()
                && (pod.gone() || (pod.hasStarted(RunContainers.GATEWAY) && pod.hasStarted(RunContainers.AGENT)));
    }

    /** The failure of the agent, the gateway or an init container. That container's log becomes the output. */
    private RunState failure(String container, Event.@Nullable Delivery delivery) {
        ContainerStateTerminated end = pod.termination(container).orElseThrow();
        Optional<String> disruption = pod.disruption();
        Optional<Event.Lifecycle> reported = reportedFailure(container, end);
        Reason reason = disruption.isPresent() ? Reason.POD_DISRUPTED : failureReason(container, end, reported);
        String message = disruption
                .map(ContainerExit::describeDisruption)
                .or(() -> reported.map(Event.Lifecycle::reason))
                .orElseGet(() -> describeExit(container, end));
        return new RunState.Ended(reason, message, end.getExitCode(), delivery, log(container), gatewayReport());
    }

    /**
     * The agent can write its own container's termination message, so the log is read instead. In the log, the supervisor
     * quotes any line of the agent's that imitates an event.
     */
    private Optional<Event.Lifecycle> reportedFailure(String container, ContainerStateTerminated end) {
        String last = container.equals(RunContainers.INIT) ? requireNonNullElse(end.getMessage(), "") : log(container);
        return Event.last(last, Event.Lifecycle.class).filter(_ -> !ContainerExit.outOfMemory(end));
    }

    private static Reason failureReason(
            String container, ContainerStateTerminated end, Optional<Event.Lifecycle> reported) {
        if (ContainerExit.outOfMemory(end)) {
            return Reason.OUT_OF_MEMORY;
        }
        return reported.filter(event -> event.phase() == Event.Phase.SETUP && event.reason() != null)
                        .isPresent()
                ? Reason.SETUP_FAILED
                : RunContainers.named(container)
                        .map(RunContainer::failureReason)
                        .orElse(Reason.INIT_FAILED);
    }

    private String describeExit(String container, ContainerStateTerminated end) {
        return ContainerExit.describe(pod, container, end, () -> lastLine(container));
    }

    private String lastLine(String container) {
        String lines = log(container).stripTrailing();
        return lines.substring(lines.lastIndexOf('\n') + 1);
    }

    private String log(String container) {
        return pod.hasStarted(container) ? evidence.log(pod, container).orElse("") : "";
    }
}
