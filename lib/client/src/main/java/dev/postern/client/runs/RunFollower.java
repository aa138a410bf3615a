package dev.postern.client.runs;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.agent.Agent;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Reports one run to a listener: what it waits for, the log of each container in turn, and how it ended. */
public final class RunFollower {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(400);
    /** This is long enough for an API server to restart. */
    private static final Duration MAX_OUTAGE = Duration.ofMinutes(2);
    /** A busy API server answers with this status, and accepts the same request later. */
    private static final int TOO_MANY_REQUESTS = 429;
    /** The containers whose logs make up the transcript, in the order in which they do their work. */
    private static final List<String> CONTAINERS = RunContainers.all().stream()
            .filter(RunContainer::hasLogForUsers)
            .map(RunContainer::name)
            .toList();

    private final KubernetesClient client;
    private final Consumer<RunUpdate> listener;
    private Agent agent;
    private RunPod pod;
    private Instant lastResponse = Instant.now();
    private boolean reportedAgentLog;

    /** The Agent was deleted, or replaced by another of the same name, before its run ended. */
    public static final class AgentDeletedException extends Exception {
        private AgentDeletedException(Agent agent) {
            super("the Agent " + agent.getMetadata().getName() + " was deleted before its run ended");
        }
    }

    private RunFollower(KubernetesClient client, Agent agent, Consumer<RunUpdate> listener) {
        this.client = client;
        this.listener = listener;
        this.agent = agent;
        this.pod = RunPod.read(client, agent);
    }

    /** Reports what has happened so far, and does not wait for more. */
    public static void replay(KubernetesClient client, Agent agent, Consumer<RunUpdate> listener) {
        RunFollower follower = new RunFollower(client, agent, listener);
        CONTAINERS.forEach(container -> follower.finish(container, new ContainerLog(container, listener)));
        follower.reportOutcome();
    }

    /**
     * Reports the run from its beginning to its end, and returns the Agent as it ended.
     *
     * @throws KubernetesClientException if the API server refuses to return the Agent, or stays unreachable
     */
    public static Agent follow(KubernetesClient client, Agent agent, Consumer<RunUpdate> listener)
            throws AgentDeletedException, InterruptedException {
        RunFollower follower = new RunFollower(client, agent, listener);
        for (String container : CONTAINERS) {
            follower.followLog(container);
        }
        follower.awaitEnd();
        follower.reportOutcome();
        return follower.agent;
    }

    private void followLog(String container) throws AgentDeletedException, InterruptedException {
        ContainerLog log = new ContainerLog(container, listener);
        while (!agent.hasEnded()) {
            switch (pod.phaseOf(container)) {
                case PENDING -> listener.accept(new RunUpdate.Waiting(agent));
                case RUNNING -> log.stream(logSource(container));
                case TERMINATED, ABSENT -> {
                    finish(container, log);
                    return;
                }
            }
            poll();
        }
        finish(container, log);
    }

    private void finish(String container, ContainerLog log) {
        if (pod.phaseOf(container).hasLog()) {
            log.readToEnd(logSource(container));
        }
        reportedAgentLog |= RunContainers.hasRole(container, RunContainer.Role.AGENT) && log.hasReportedLines();
    }

    private ContainerResource logSource(String container) {
        return RunPod.resource(client, agent).inContainer(container);
    }

    private void awaitEnd() throws AgentDeletedException, InterruptedException {
        while (!agent.hasEnded()) {
            listener.accept(new RunUpdate.Waiting(agent));
            poll();
        }
    }

    private void reportOutcome() {
        if (!reportedAgentLog
                && CONTAINERS.stream()
                        .noneMatch(container -> pod.phaseOf(container).hasLog())) {
            requireNonNullElse(agent.getStatus().output(), "")
                    .lines()
                    .map(RunUpdate.StatusOutputLine::new)
                    .forEach(listener);
        }
        listener.accept(agent.hasEnded() ? new RunUpdate.Ended(agent) : new RunUpdate.Waiting(agent));
    }

    /** The pod is read after the Agent, so that the pod of an Agent that has ended is never out of date. */
    private void poll() throws AgentDeletedException, InterruptedException {
        Thread.sleep(POLL_INTERVAL);
        try {
            Agent current = client.resource(agent).get();
            if (current == null
                    || !current.getMetadata()
                            .getUid()
                            .equals(agent.getMetadata().getUid())) {
                throw new AgentDeletedException(agent);
            }
            agent = current;
            lastResponse = Instant.now();
        } catch (KubernetesClientException e) {
            boolean isRefusal = e.getCode() / 100 == 4 && e.getCode() != TOO_MANY_REQUESTS;
            if (isRefusal || Instant.now().isAfter(lastResponse.plus(MAX_OUTAGE))) {
                throw e;
            }
        }
        pod = RunPod.read(client, agent);
    }
}
