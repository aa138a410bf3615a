package dev.postern.operator.agent.admission;

import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import dev.postern.operator.agent.diagnosis.PodState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Decides which Agents of each Station may start, and which waiting Agents need a reconcile. It is fed by the caches,
 * and remembers which Agents it has admitted, because the caches lag behind the operator's own writes.
 *
 * <p>Agents that wait for the same thing form a group, and only the oldest of a group is ever woken. If it then starts,
 * fails or waits for something else, the next one is woken. An edit of a Station that changes nothing for its queue
 * therefore costs one reconcile, and one that affects every Agent reaches them one after another, without filling the
 * reconciler's work queue.
 */
public final class AdmissionQueue {
    private final Predicate<Agent> hasJob;
    private final Consumer<ResourceID> wake;
    private final Clock clock;
    private final Map<ResourceID, StationQueue> stations = new HashMap<>();

    /** @param wake requests a reconcile of an Agent */
    public AdmissionQueue(Predicate<Agent> hasJob, Consumer<ResourceID> wake, Clock clock) {
        this.hasJob = hasJob;
        this.wake = wake;
        this.clock = clock;
    }

    /** Returns whether the Agent may start. If so, it holds a slot until it ends or the slot is {@link #release}d. */
    public boolean admit(Agent agent, StationSpec station) {
        return withQueue(stationOf(agent), queue -> queue.admit(agent, station, clock.instant()));
    }

    /** For an Agent that was admitted and certainly has no Job. */
    public void release(Agent agent) {
        update(stationOf(agent), queue -> queue.release(agent));
    }

    /** The Agents that the policy Replace cancels to make room for this one, oldest first. */
    public synchronized List<Agent> toReplaceFor(Agent agent, StationSpec station) {
        StationQueue queue = stations.get(stationOf(agent));
        return queue == null || station.concurrencyPolicy() != StationSpec.ConcurrencyPolicy.REPLACE
                ? List.of()
                : queue.toReplaceFor(agent, station.limit().orElseThrow());
    }

    /** An Agent that is queued behind others needs no reconcile. Its status is correct, and it is woken when it comes first. */
    public synchronized boolean isQueuedBehindOthers(Agent agent) {
        StationQueue queue = stations.get(stationOf(agent));
        return queue != null && queue.isQueuedBehindOthers(agent);
    }

    public void agentChanged(Agent agent, boolean exists) {
        update(stationOf(agent), queue -> {
            if (exists && !agent.hasEnded() && !agent.isMarkedForDeletion()) {
                queue.putAgent(agent, hasJob.test(agent));
            } else {
                queue.removeAgent(agent);
            }
        });
    }

    public void jobChanged(Job job) {
        update(stationOfRun(job), queue -> queue.updateJob(annotation(job, Labels.AGENT), hasJob));
    }

    public void podChanged(Pod pod, boolean exists) {
        update(stationOfRun(pod), queue -> queue.updatePod(new PodState(pod, !exists)));
    }

    /** A Station also affects the Agents that name its recipe, which can no longer use the default Station. */
    public void stationChanged(Station station) {
        List<String> names =
                List.of(station.getMetadata().getName(), station.getSpec().agentDefRef());
        for (ResourceID id : stationsInNamespaceOf(station)) {
            update(id, queue -> queue.referenceChanged(_ -> names.contains(id.getName())));
        }
    }

    public void recipeChanged(AgentDefinition recipe) {
        String name = recipe.getMetadata().getName();
        for (ResourceID id : stationsInNamespaceOf(recipe)) {
            update(
                    id,
                    queue -> queue.referenceChanged(
                            station -> station.agentDefRef().equals(name)));
        }
    }

    private synchronized List<ResourceID> stationsInNamespaceOf(HasMetadata resource) {
        Optional<String> namespace = Optional.of(resource.getMetadata().getNamespace());
        return stations.keySet().stream()
                .filter(id -> id.getNamespace().equals(namespace))
                .toList();
    }

    private void update(ResourceID station, Consumer<StationQueue> change) {
        withQueue(station, queue -> {
            change.accept(queue);
            return true;
        });
    }

    /** The Agents are woken outside the lock, because the framework takes a lock of its own for that. */
    private boolean withQueue(ResourceID station, Predicate<StationQueue> operation) {
        boolean result;
        List<String> due;
        synchronized (this) {
            StationQueue queue = stations.computeIfAbsent(station, _ -> new StationQueue());
            result = operation.test(queue);
            due = queue.takeDue(clock.instant());
            if (queue.isEmpty()) {
                stations.remove(station);
            }
        }
        due.forEach(
                name -> wake.accept(new ResourceID(name, station.getNamespace().orElseThrow())));
        return result;
    }

    private static ResourceID stationOf(Agent agent) {
        return new ResourceID(agent.getSpec().stationRef(), agent.getMetadata().getNamespace());
    }

    private static ResourceID stationOfRun(HasMetadata jobOrPod) {
        return new ResourceID(
                annotation(jobOrPod, Labels.STATION), jobOrPod.getMetadata().getNamespace());
    }

    private static String annotation(HasMetadata resource, String key) {
        return resource.getMetadata().getAnnotations().getOrDefault(key, "");
    }
}
