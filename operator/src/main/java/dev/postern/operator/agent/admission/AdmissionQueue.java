package dev.postern.operator.agent.admission;

import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Agent;
import dev.postern.crds.Labels;
import dev.postern.crds.StationSpec;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.StopRequest;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose turn it is on a Station. It follows the caches, and remembers whom it has let in, since the caches
 * lag behind our own writes.
 */
public final class AdmissionQueue {
    private final Predicate<Agent> hasJob;
    private final Consumer<Agent> wake;
    private final Clock clock;
    private final Map<ResourceID, Load> stations = new HashMap<>();

    /** One Station's unfinished Agents by name, in the order in which they were seen, and the pods that still run. */
    private static final class Load {
        final Map<String, Agent> agents = new LinkedHashMap<>();
        final Set<String> admitted = new HashSet<>();
        final Set<String> queued = new HashSet<>();
        final Map<String, PodState> pods = new HashMap<>();

        /** Timestamps are in whole seconds, so the order of arrival settles the ties. */
        Stream<Agent> oldestFirst() {
            return agents.values().stream()
                    .sorted(Comparator.comparing(agent -> agent.getMetadata().getCreationTimestamp()));
        }
    }

    /**
     * @param isNext whether no older Agent waits
     * @param toReplace the Agents that must be cancelled to make room
     */
    public record Wait(boolean isNext, List<Agent> toReplace) {}

    /** @param wake has an Agent reconciled */
    public AdmissionQueue(Predicate<Agent> hasJob, Consumer<Agent> wake, Clock clock) {
        this.hasJob = hasJob;
        this.wake = wake;
        this.clock = clock;
    }

    /** Empty if the Agent may start. It then holds its slot until it ends or {@link #release}s it. */
    public synchronized Optional<Wait> admit(Agent agent, StationSpec station) {
        Load load = stations.get(stationOf(agent));
        String name = nameOf(agent);
        if (load == null || !load.agents.containsKey(name)) {
            // It was deleted or ended during this reconcile.
            return Optional.of(new Wait(false, List.of()));
        }
        Optional<Wait> wait = load.admitted.contains(name) || station.limit().isEmpty()
                ? Optional.empty()
                : waitFor(name, load, station);
        if (wait.isPresent()) {
            load.queued.add(name);
        } else {
            load.admitted.add(name);
            load.queued.remove(name);
        }
        return wait;
    }

    private Optional<Wait> waitFor(String name, Load load, StationSpec station) {
        Set<String> running = load.agents.values().stream()
                .filter(other -> hasStarted(other, load))
                .map(AdmissionQueue::nameOf)
                .collect(toSet());
        // A pod outlives its Agent for as long as it takes to stop, and by then another may bear that name.
        long leftOver = load.pods.values().stream()
                .filter(pod -> !pod.isAbandoned(clock.instant()) && !pod.isGated())
                .filter(pod -> !running.contains(pod.agent())
                        || !nameOf(pod.pod()).equals(podNameOf(load.agents.get(pod.agent()))))
                .count();
        List<Agent> older = load.oldestFirst()
                .takeWhile(other -> !nameOf(other).equals(name))
                .filter(other -> !other.isHeld() && StopRequest.of(other).isEmpty())
                .filter(other -> other.fault().isEmpty() || running.contains(nameOf(other)))
                .toList();
        long ahead =
                older.stream().filter(other -> !running.contains(nameOf(other))).count();
        int limit = station.limit().orElseThrow();
        if (running.size() + leftOver + ahead < limit) {
            return Optional.empty();
        }
        boolean replaces = station.concurrencyPolicy() == StationSpec.ConcurrencyPolicy.REPLACE;
        return Optional.of(new Wait(
                ahead == 0, replaces ? older.subList(0, Math.max(0, older.size() - limit + 1)) : List.of()));
    }

    private boolean hasStarted(Agent agent, Load load) {
        return load.admitted.contains(nameOf(agent)) || agent.hasStarted() || hasJob.test(agent);
    }

    /** For an Agent that was let in, and surely has no Job. */
    public synchronized void release(Agent agent) {
        Optional.ofNullable(stations.get(stationOf(agent))).ifPresent(load -> load.admitted.remove(nameOf(agent)));
    }

    public void changed(Agent agent, boolean exists) {
        String name = nameOf(agent);
        update(stationOf(agent), load -> {
            if (exists && !agent.hasEnded() && !agent.isMarkedForDeletion()) {
                load.agents.put(name, agent);
            } else {
                load.agents.remove(name);
                load.admitted.remove(name);
                load.queued.remove(name);
            }
        });
    }

    public void changed(Pod pod, boolean exists) {
        PodState state = new PodState(pod, !exists);
        update(
                new ResourceID(
                        state.annotation(Labels.STATION), pod.getMetadata().getNamespace()),
                load -> {
                    if (state.lingers()) {
                        load.pods.put(nameOf(pod), state);
                    } else {
                        load.pods.remove(nameOf(pod));
                    }
                });
    }

    /** Only the first in the queue is woken. If it starts, that change wakes the next. */
    private void update(ResourceID station, Consumer<Load> change) {
        Optional<Agent> next;
        synchronized (this) {
            Load load = stations.computeIfAbsent(station, _ -> new Load());
            change.accept(load);
            if (load.agents.isEmpty() && load.pods.isEmpty()) {
                stations.remove(station);
            }
            next = load.queued.isEmpty()
                    ? Optional.empty()
                    : load.oldestFirst()
                            .filter(agent -> load.queued.contains(nameOf(agent)))
                            .findFirst();
        }
        next.ifPresent(wake);
    }

    private static @Nullable String podNameOf(@Nullable Agent agent) {
        return agent == null || agent.getStatus() == null
                ? null
                : agent.getStatus().podName();
    }

    private static ResourceID stationOf(Agent agent) {
        return new ResourceID(agent.getSpec().stationRef(), agent.getMetadata().getNamespace());
    }

    private static String nameOf(HasMetadata resource) {
        return resource.getMetadata().getName();
    }
}
