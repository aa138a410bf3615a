package dev.postern.operator.agent.diagnosis;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.crds.Labels;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.planner.pod.PodScheduling;
import dev.postern.protocol.message.CloneReport;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A run's pod, in the terms that a diagnosis needs.
 *
 * @param gone whether its status will never change again, because it was deleted or its node is lost
 */
public record PodState(Pod pod, boolean gone) {
    /** A kubelet that is alive has reported the pod's end by this long after its grace period. */
    private static final Duration FINAL_REPORT_DELAY = Duration.ofSeconds(10);

    /** On a busy node, the gateway and the verifier may take a few seconds to notice that the run is over. */
    private static final Duration EXIT_DELAY = Duration.ofSeconds(15);

    /** The state of a pod that still exists in the cluster. */
    public static PodState at(Pod pod, Instant now) {
        return new PodState(pod, new PodState(pod, false).isAbandoned(now));
    }

    public String name() {
        return pod.getMetadata().getName();
    }

    public boolean isScheduled() {
        return pod.getSpec().getNodeName() != null;
    }

    public String agentName() {
        return pod.getMetadata().getAnnotations().getOrDefault(Labels.AGENT, "");
    }

    public boolean isGated() {
        return pod.getSpec().getSchedulingGates().stream()
                .anyMatch(gate -> gate.getName().equals(PodScheduling.GATE));
    }

    /** Returns a scheduling gate that something else has added, such as a job queue. */
    Optional<String> otherGate() {
        return pod.getSpec().getSchedulingGates().stream()
                .map(PodSchedulingGate::getName)
                .filter(name -> !name.equals(PodScheduling.GATE))
                .findFirst();
    }

    Optional<String> memoryLimit(String container) {
        return Stream.concat(pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                .filter(found -> found.getName().equals(container))
                .findFirst()
                .map(Container::getResources)
                .map(resources -> resources.getLimits().get("memory"))
                .map(Object::toString);
    }

    /** Whether the pod was deleted and its node is lost. Such a pod is never removed, since only its kubelet could confirm that it has stopped. */
    public boolean isAbandoned(Instant now) {
        return pod.isMarkedForDeletion()
                && now.isAfter(
                        Instant.parse(pod.getMetadata().getDeletionTimestamp()).plus(FINAL_REPORT_DELAY));
    }

    /** Whether it is being deleted, or an eviction is about to delete it. */
    public boolean isTerminating() {
        return pod.isMarkedForDeletion()
                || condition("DisruptionTarget", "True").isPresent();
    }

    PodStatus status() {
        return requireNonNullElse(pod.getStatus(), new PodStatus());
    }

    public boolean hasContainer(String name) {
        return pod.getSpec().getContainers().stream()
                .anyMatch(container -> container.getName().equals(name));
    }

    public boolean hasEnded() {
        return gone || "Succeeded".equals(status().getPhase()) || "Failed".equals(status().getPhase());
    }

    /** False as long as all of Postern's containers are starting or running, or have only done their part of the setup. */
    public boolean mayHaveEnded() {
        return hasEnded()
                || failedInitContainer().isPresent()
                || RunContainers.all().stream()
                        .anyMatch(container -> container.role() != RunContainer.Role.INIT
                                && termination(container.name()).isPresent());
    }

    boolean hasFailed(String container) {
        return termination(container).filter(end -> end.getExitCode() != 0).isPresent();
    }

    Stream<ContainerStatus> containers() {
        return Stream.concat(status().getInitContainerStatuses().stream(), status().getContainerStatuses().stream())
                .filter(container -> container.getState() != null);
    }

    public Optional<ContainerStateTerminated> termination(String name) {
        return state(name).map(ContainerState::getTerminated);
    }

    public Optional<CloneReport> cloneReport() {
        return termination(RunContainers.INIT)
                .map(ContainerStateTerminated::getMessage)
                .flatMap(message -> Json.parse(message, CloneReport.class));
    }

    public boolean hasStarted(String name) {
        return state(name)
                .filter(state -> state.getRunning() != null || state.getTerminated() != null)
                .isPresent();
    }

    /** Whether the container has exited, and nothing is about to remove its log. */
    public boolean keepsLogOf(String name) {
        return termination(name).isPresent() && disruption().isEmpty();
    }

    /** It considers only Postern's own containers, which the supervisor waits for. */
    boolean haveAllContainersStarted() {
        return RunContainers.all().stream()
                .map(RunContainer::name)
                .filter(this::hasContainer)
                .allMatch(this::hasStarted);
    }

    /** A sidecar among the init containers may exit and be restarted; any other that fails ends the pod. */
    Optional<String> failedInitContainer() {
        return pod.getSpec().getInitContainers().stream()
                .filter(container -> container.getRestartPolicy() == null)
                .map(Container::getName)
                .filter(this::hasFailed)
                .findFirst();
    }

    /** Whether any of its containers is running or may still start. */
    public boolean occupiesNode() {
        return !hasEnded()
                && failedInitContainer().isEmpty()
                && pod.getSpec().getContainers().stream()
                        .anyMatch(container -> termination(container.getName()).isEmpty());
    }

    /** Whether only the gateway or the verifier is still running, and is expected to exit by itself. */
    public boolean isAboutToEnd(Instant now) {
        return now.isBefore(lastProgress().plus(EXIT_DELAY))
                && pod.getSpec().getContainers().stream()
                        .map(Container::getName)
                        .filter(name -> termination(name).isEmpty())
                        .allMatch(name -> hasStarted(name)
                                && List.of(RunContainers.GATEWAY, RunContainers.VERIFIER)
                                        .contains(name));
    }

    /** What ended the pod from outside, if anything did. */
    Optional<String> disruption() {
        if (status().getReason() != null) {
            return Optional.of(status().getReason() + ": " + requireNonNullElse(status().getMessage(), ""));
        }
        return condition("DisruptionTarget", "True")
                .map(condition -> condition.getReason() + ": " + requireNonNullElse(condition.getMessage(), ""))
                .or(() -> gone || pod.isMarkedForDeletion() ? Optional.of("it was deleted") : Optional.empty());
    }

    Optional<PodCondition> condition(String type, String value) {
        return status().getConditions().stream()
                .filter(condition -> type.equals(condition.getType()) && value.equals(condition.getStatus()))
                .findFirst();
    }

    /** The last time that the pod reached its node or one of its containers ended. */
    public Instant lastProgress() {
        return Stream.concat(
                        Stream.ofNullable(status().getStartTime()),
                        containers()
                                .flatMap(container ->
                                        Stream.ofNullable(container.getState().getTerminated()))
                                .flatMap(end -> Stream.ofNullable(end.getFinishedAt())))
                .map(Instant::parse)
                .max(Comparator.naturalOrder())
                .orElseGet(() -> Timestamps.created(pod));
    }

    private Optional<ContainerState> state(String name) {
        return containers()
                .filter(container -> container.getName().equals(name))
                .findFirst()
                .map(ContainerStatus::getState);
    }
}
