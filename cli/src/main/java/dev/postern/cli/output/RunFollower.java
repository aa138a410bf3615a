package dev.postern.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.postern.cli.commands.ClusterConnection;
import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes a narrator through one run: its waits, the log of each container in turn, and its end. */
public final class RunFollower {
    private static final Duration POLL = Duration.ofMillis(400);

    /** Long enough for an API server to restart. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final List<String> CONTAINERS = RunContainers.all().stream()
            .filter(RunContainer::hasLogForUsers)
            .map(RunContainer::name)
            .toList();

    private final KubernetesClient client;
    private final EventPrinter printer;
    private Agent agent;
    private Instant lastHeard = Instant.now();
    private boolean heardAgent;

    public RunFollower(ClusterConnection cluster, Agent agent, EventPrinter printer) throws RunFailure {
        this.client = cluster.client();
        this.agent = agent;
        this.printer = printer;
    }

    public static int exitCode(Agent ended) {
        return requireNonNullElse(ended.getStatus().exitCode(), 1);
    }

    public void soFar() {
        CONTAINERS.stream()
                .filter(container -> state(container).isPresent())
                .forEach(container -> read(container, 0, false));
        conclude();
    }

    /** Returns the Agent as it ended. */
    public Agent follow() throws RunFailure {
        for (String container : CONTAINERS) {
            long shown = 0;
            for (boolean done = false; !done; ) {
                // Looked at before the log is read, so that a stream which merely broke is taken up again.
                Optional<ContainerState> state = state(container);
                done = agent.hasEnded()
                        || state.map(ContainerState::getTerminated).isPresent()
                        || lacks(container);
                if (state.isPresent()) {
                    shown = read(container, shown, !done);
                } else {
                    printer.waiting(agent);
                }
                if (!done) {
                    refresh();
                }
            }
        }
        while (!agent.hasEnded()) {
            printer.waiting(agent);
            refresh();
        }
        conclude();
        return agent;
    }

    private void conclude() {
        if (!heardAgent && state(RunContainers.INIT).isEmpty()) {
            requireNonNullElse(agent.getStatus().output(), "").lines().forEach(printer::line);
        }
        printer.conclusion(agent);
    }

    /** Returns how many of the log's lines have been shown. */
    private long read(String container, long shown, boolean live) {
        long count = 0;
        var log = client.pods()
                .withName(agent.getStatus().podName())
                .inContainer(container)
                .withReadyWaitTimeout(0);
        try (BufferedReader lines = new BufferedReader(
                new InputStreamReader(live ? log.watchLog().getOutput() : log.getLogInputStream(), UTF_8))) {
            for (String line; (line = lines.readLine()) != null; ) {
                heardAgent |= container.equals(RunContainers.AGENT);
                if (++count > shown) {
                    printer.line(line);
                }
            }
        } catch (IOException | KubernetesClientException e) {
            if (!live) {
                printer.note("the log of " + container + " could not be read: " + ErrorMessages.describe(e));
            }
        }
        return Math.max(count, shown);
    }

    private Optional<Pod> pod() {
        try {
            return Optional.ofNullable(agent.getStatus().podName())
                    .map(name -> client.pods().withName(name).get());
        } catch (KubernetesClientException _) {
            // Status still tells the story to someone who may not read pods.
            return Optional.empty();
        }
    }

    private boolean lacks(String container) {
        return !RunContainers.hasRole(container, RunContainer.Role.INIT)
                && pod().filter(pod -> pod.getSpec().getContainers().stream()
                                .map(Container::getName)
                                .noneMatch(container::equals))
                        .isPresent();
    }

    /** Empty until it has started. */
    private Optional<ContainerState> state(String container) {
        return pod().stream()
                .flatMap(pod -> Stream.concat(
                        pod.getStatus().getInitContainerStatuses().stream(),
                        pod.getStatus().getContainerStatuses().stream()))
                .filter(status -> status.getName().equals(container))
                .map(ContainerStatus::getState)
                .filter(state -> state.getWaiting() == null)
                .findAny();
    }

    private void refresh() throws RunFailure {
        java.util.concurrent.locks.LockSupport.parkNanos(POLL.toNanos());
        String uid = agent.getMetadata().getUid();
        try {
            agent = Optional.ofNullable(client.resource(agent).get())
                    .filter(current -> current.getMetadata().getUid().equals(uid))
                    .orElseThrow(() -> new RunFailure("the Agent was deleted"));
            lastHeard = Instant.now();
        } catch (KubernetesClientException e) {
            if (e.getCode() / 100 == 4 || Instant.now().isAfter(lastHeard.plus(PATIENCE))) {
                throw new RunFailure("lost sight of the run, which goes on: " + ErrorMessages.describe(e));
            }
        }
    }
}
