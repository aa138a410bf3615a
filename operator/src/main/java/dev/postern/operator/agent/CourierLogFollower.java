package dev.postern.operator.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.crds.agent.Agent;
import dev.postern.operator.agent.diagnosis.ClusterEvidence;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.cache.InformerStore;
import dev.postern.planner.container.RunContainers;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.LogWatch;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the courier's log of each pod that is being deleted or evicted, as it is written. The kubelet removes such a pod's logs as
 * soon as its containers have ended, and with them the kept work.
 */
final class CourierLogFollower {
    private static final Logger LOG = LoggerFactory.getLogger(CourierLogFollower.class);

    /** How long to wait for the last lines, which can arrive after the pod's final status. */
    private static final Duration DRAIN = Duration.ofSeconds(2);

    private final KubernetesClient client;
    private final InformerStore<Agent> agents;

    private final Map<String, FollowedLog> logsByAgentUid = new ConcurrentHashMap<>();

    CourierLogFollower(KubernetesClient client, InformerStore<Agent> agents) {
        this.client = client;
        this.agents = agents;
    }

    /** Starts to read, or starts again if the connection broke. It does not wait. */
    void follow(Agent agent, PodState pod) {
        if (pod.gone() || !pod.hasContainer(RunContainers.COURIER) || !pod.isScheduled()) {
            return;
        }
        logsByAgentUid.compute(
                agent.getMetadata().getUid(),
                (_, earlier) -> earlier != null && (earlier.thread.isAlive() || earlier.hasReport())
                        ? earlier
                        : new FollowedLog(pod.pod(), earlier == null ? Progress.NONE : earlier.progress()));
        // The Agent may have been deleted since its reconcile was queued, and then nothing else would remove the log.
        if (!agents.contains(agent)) {
            agentChanged(agent, false);
        }
    }

    /** Returns empty unless the log has a report or kept work. It may wait briefly if the courier has ended. */
    Optional<String> log(Agent agent, boolean courierHasEnded) {
        return Optional.ofNullable(logsByAgentUid.get(agent.getMetadata().getUid()))
                .map(followed -> courierHasEnded ? followed.drained() : followed.text())
                .filter(CourierLogFollower::hasReportOrKeptWork);
    }

    void agentChanged(Agent agent, boolean exists) {
        if (!exists || agent.hasEnded()) {
            Optional.ofNullable(logsByAgentUid.remove(agent.getMetadata().getUid()))
                    .ifPresent(followed -> followed.thread.interrupt());
        }
    }

    private static boolean hasReportOrKeptWork(String log) {
        return Event.all(log, Event.class)
                .anyMatch(event -> event instanceof Event.Kept || event instanceof Event.Delivery);
    }

    /** @param text the end of what was read */
    private record Progress(long linesRead, String text) {
        static final Progress NONE = new Progress(0, "");
    }

    private final class FollowedLog {
        private final Deque<String> lines = new ArrayDeque<>();
        private final Progress earlier;
        private final Thread thread;
        private long size;
        private long linesRead;

        /** @param earlier what an earlier, broken connection had read, which is used until this one has read as far */
        FollowedLog(Pod pod, Progress earlier) {
            this.earlier = earlier;
            this.thread = Thread.ofVirtual().start(() -> read(pod));
        }

        private void read(Pod pod) {
            try (LogWatch watch = client.pods()
                            .resource(pod)
                            .inContainer(RunContainers.COURIER)
                            .withReadyWaitTimeout(0)
                            .watchLog();
                    BufferedReader log = new BufferedReader(new InputStreamReader(watch.getOutput(), UTF_8))) {
                log.lines().forEach(this::add);
            } catch (IOException | UncheckedIOException | KubernetesClientException e) {
                LOG.debug(
                        "Stopped reading the courier's log in {}: {}",
                        pod.getMetadata().getName(),
                        e.getMessage());
            }
        }

        private synchronized void add(String line) {
            lines.add(line);
            linesRead++;
            size += line.length();
            while (size > ClusterEvidence.COURIER_BYTES) {
                size -= lines.remove().length();
            }
        }

        synchronized Progress progress() {
            return linesRead < earlier.linesRead() ? earlier : new Progress(linesRead, String.join("\n", lines));
        }

        String text() {
            return progress().text();
        }

        boolean hasReport() {
            return Event.last(text(), Event.Delivery.class).isPresent();
        }

        String drained() {
            try {
                thread.join(DRAIN);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
            return text();
        }
    }
}
