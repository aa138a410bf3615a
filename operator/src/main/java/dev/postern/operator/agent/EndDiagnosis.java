package dev.postern.operator.agent;

import static java.util.Objects.requireNonNullElse;

import dev.postern.operator.render.Names;
import dev.postern.protocol.Event;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Reads the result of a run from its pod. Only the kubelet and the courier are believed: the agent's log may
 * word a failure, but it decides nothing.
 */
record EndDiagnosis(PodState pod, Evidence evidence, Instant now) {
    /** The supervisor exits right after its marker, but the kubelet may report the courier's end first. */
    private static final Duration SUPERVISOR_EXIT = Duration.ofSeconds(10);

    /** Empty while the run goes on. */
    Optional<Verdict> verdict() {
        Optional<String> failedInit = pod.failedInitContainer();
        if (failedInit.isPresent()) {
            return Optional.of(failure(failedInit.get(), "InitFailed"));
        }
        Optional<ContainerStateTerminated> courier = pod.end(Names.COURIER);
        if (courier.isPresent()) {
            return Optional.of(afterCourier(courier.get()));
        }
        Optional<Integer> agentExit = pod.end(Names.AGENT).map(ContainerStateTerminated::getExitCode);
        if (agentExit.isPresent() && agentExit.get() == 0 && !pod.delivers()) {
            return Optional.of(new Verdict.Ended("Completed", "the agent succeeded", 0, null, log(Names.AGENT)));
        }
        if (agentExit.isPresent() && agentExit.get() != 0 && !(pod.delivers() && courierWillReport())) {
            Verdict.Ended failure = failure(Names.AGENT, "AgentFailed");
            return Optional.of(failure.with(
                    pod.delivers() ? Event.Delivery.skipped("the agent's container ended without a result") : null,
                    failure.output()));
        }
        return pod.hasEnded()
                ? Optional.of(disrupted(pod.disruption().orElse("no reason was given"), 1)
                        .with(null, log(Names.AGENT)))
                : Optional.empty();
    }

    /** It logs an event when the supervisor connects; one that never did leaves it waiting for good. */
    private boolean courierWillReport() {
        return !pod.hasEnded()
                && Event.last(log(Names.COURIER), Event.Lifecycle.class).isPresent();
    }

    private Verdict afterCourier(ContainerStateTerminated courier) {
        Optional<Event.Delivery> reported = Event.last(log(Names.COURIER), Event.Delivery.class)
                .or(() -> Event.last(requireNonNullElse(courier.getMessage(), ""), Event.Delivery.class));
        Optional<ContainerStateTerminated> agent = pod.end(Names.AGENT);
        Duration grace = Duration.between(now, pod.lastProgress().plus(SUPERVISOR_EXIT));
        if (agent.isEmpty() && reported.isPresent() && grace.isPositive()) {
            return new Verdict.Waiting("Delivering", "waiting for the agent's container to end", grace);
        }
        Event.Delivery delivery =
                reported.orElseGet(() -> Event.Delivery.failed(death(Names.COURIER, courier, log(Names.COURIER))));
        boolean agentFailed = agent.filter(end -> end.getExitCode() != 0).isPresent();
        if (delivery.status() == Event.Delivery.Outcome.OPENED) {
            return new Verdict.Ended(
                    "PullRequestOpened", requireNonNullElse(delivery.url(), ""), 0, delivery, log(Names.AGENT));
        }
        if (Event.Delivery.NO_NEW_COMMITS.equals(delivery.reason())
                && delivery.status() == Event.Delivery.Outcome.SKIPPED) {
            return new Verdict.Ended(
                    "NoNewCommits", "the agent succeeded, and made no new commits", 0, delivery, log(Names.AGENT));
        }
        if (agentFailed) {
            Verdict.Ended failure = failure(Names.AGENT, "AgentFailed");
            return failure.with(delivery, failure.output());
        }
        return pod.disruption()
                .filter(_ -> reported.isEmpty())
                .map(cause -> disrupted(cause, 1))
                .orElseGet(() ->
                        Verdict.Ended.failed("DeliveryFailed", "pull request delivery failed: " + delivery.reason()))
                .with(delivery, log(Names.AGENT));
    }

    private Verdict.Ended failure(String container, String reason) {
        ContainerStateTerminated end = pod.end(container).orElseThrow();
        String log = log(container);
        // Only the last line is the supervisor's own; the termination message is init's alone.
        String lastWords = container.equals(Names.INIT) ? requireNonNullElse(end.getMessage(), "") : lastLine(log);
        Optional<String> said = Event.last(lastWords, Event.Lifecycle.class)
                .filter(_ -> !outOfMemory(end))
                .map(Event.Lifecycle::reason);
        return pod.disruption()
                .map(cause -> disrupted(cause, end.getExitCode()))
                .orElseGet(() -> new Verdict.Ended(
                        outOfMemory(end) ? "OutOfMemory" : reason,
                        said.orElseGet(() -> death(container, end, log)),
                        end.getExitCode(),
                        null,
                        ""))
                .with(null, log);
    }

    private static Verdict.Ended disrupted(String cause, int exitCode) {
        return new Verdict.Ended("PodDisrupted", "the pod was stopped: " + cause, exitCode, null, "");
    }

    private static String death(String container, ContainerStateTerminated end, String log) {
        if (outOfMemory(end)) {
            return "the container " + container + " ran out of memory (OOMKilled)";
        }
        String detail = "StartError".equals(end.getReason()) ? requireNonNullElse(end.getMessage(), "") : lastLine(log);
        return "the container " + container + " ended with exit code " + end.getExitCode()
                + (detail.isEmpty() ? "" : ": " + detail);
    }

    private static boolean outOfMemory(ContainerStateTerminated end) {
        return "OOMKilled".equals(end.getReason());
    }

    private static String lastLine(String log) {
        String lines = log.stripTrailing();
        return lines.substring(lines.lastIndexOf('\n') + 1);
    }

    private String log(String container) {
        return pod.hasStarted(container) ? evidence.log(pod.pod(), container) : "";
    }
}
