package dev.postern.operator.agent.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.planner.request.Catalog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Decides which Agents of each Station may start, and which waiting Agents need a reconcile. It is fed by the caches,
 * and remembers which Agents it has admitted, because the caches lag behind the operator's own writes.
 *
 * <p>Agents that wait for the same thing form a group, and only the oldest of a group is ever woken. If it then starts,
 * fails or waits for something else, the next one is woken. An edit of a Station that changes nothing for its queue
 * therefore costs one reconcile, and one that affects every Agent reaches them one after another, without filling the
 * reconciler's work queue.
 *
 * <p>An Agent of a recipe with a shared Station is in that Station's queue. While it waits, it follows the recipe to
 * another Station. Once it runs, it stays where it started.
 */
public final class AdmissionQueue {
    private final Predicate<Agent> hasJob;
    private final Function<String, Catalog> catalogs;
    private final Consumer<ResourceID> wake;
    private final Clock clock;
    private final Map<ResourceID, StationQueue> stations = new HashMap<>();

    /** By the {@code stationRef} of Agents, the shared Station that they wait for. */
    private final Map<ResourceID, ResourceID> sharedStations = new HashMap<>();

    /** By Agent, the Station whose queue it is in, if that is not the one in its {@code stationRef}. */
    private final Map<ResourceID, ResourceID> placements = new HashMap<>();

    /** The queues that the current change has used. */
    private final Set<ResourceID> used = new LinkedHashSet<>();

    /**
     * @param catalogs returns the cached Stations and recipes of a namespace
     * @param wake requests a reconcile of an Agent
     */
    public AdmissionQueue(
            Predicate<Agent> hasJob, Function<String, Catalog> catalogs, Consumer<ResourceID> wake, Clock clock) {
        this.hasJob = hasJob;
        this.catalogs = catalogs;
        this.wake = wake;
        this.clock = clock;
    }

    /** Returns whether the Agent may start. If so, it holds a slot until it ends or the slot is {@link #release}d. */
    public boolean admit(Agent agent, String stationName, StationSpec station) {
        ResourceID wanted = idInNamespaceOf(agent, stationName);
        return decide(() -> {
            // The caller has read the recipe itself, so it may know of an edit before the caches do. If it is the one
            // that is behind, the first of the moved Agents is woken, reads the recipe again, and moves them back.
            route(stationRefOf(agent), wanted);
            ResourceID current = stationOf(agent);
            if (!current.equals(wanted)) {
                queue(current).release(agent);
                moveWaiting(stationRefOf(agent), current, wanted);
            }
            return queue(wanted).admit(agent, station, clock.instant());
        });
    }

    /** Frees the slot of an Agent that was admitted. Call it only if the Agent certainly has no Job. */
    public void release(Agent agent) {
        update(() -> queue(stationOf(agent)).release(agent));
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
        update(() -> {
            ResourceID current = stationOf(agent);
            if (exists && !agent.hasEnded() && !agent.isMarkedForDeletion()) {
                ResourceID wanted = stationToPlaceOn(agent, current);
                if (!wanted.equals(current)) {
                    queue(current).removeAgent(agent);
                }
                place(agent, wanted);
            } else {
                queue(current).removeAgent(agent);
                placements.remove(ResourceID.fromResource(agent));
            }
        });
    }

    public void jobChanged(Job job) {
        String agent = annotation(job, Labels.AGENT);
        update(() -> queue(placements.getOrDefault(idInNamespaceOf(job, agent), stationOfRun(job)))
                .updateJob(agent, hasJob));
    }

    public void podChanged(Pod pod, boolean exists) {
        update(() -> queue(stationOfRun(pod)).updatePod(new PodState(pod, !exists)));
    }

    /** A Station also affects the Agents that name its recipe, which can no longer use the default Station. */
    public void stationChanged(Station station) {
        update(() -> {
            routeAsCached(station);
            for (ResourceID id : stationsInNamespaceOf(station)) {
                queue(id)
                        .referenceChanged((stationRef, _) -> id.equals(ResourceID.fromResource(station))
                                || stationRef.equals(station.getSpec().agentDefRef()));
            }
        });
    }

    public void recipeChanged(AgentDefinition recipe) {
        String name = recipe.getMetadata().getName();
        update(() -> {
            routeAsCached(recipe);
            for (ResourceID id : stationsInNamespaceOf(recipe)) {
                queue(id)
                        .referenceChanged((stationRef, station) -> name.equals(stationRef)
                                || (stationRef.equals(id.getName()) && name.equals(station.agentDefRef())));
            }
        });
    }

    private List<ResourceID> stationsInNamespaceOf(HasMetadata resource) {
        Optional<String> namespace = Optional.of(resource.getMetadata().getNamespace());
        return stations.keySet().stream()
                .filter(id -> id.getNamespace().equals(namespace))
                .toList();
    }

    /** A Station or a recipe decides where the Agents go whose {@code stationRef} is its name. */
    private void routeAsCached(HasMetadata reference) {
        ObjectMeta metadata = reference.getMetadata();
        String station = catalogs.apply(metadata.getNamespace()).stationNameFor(metadata.getName());
        route(ResourceID.fromResource(reference), idInNamespaceOf(reference, station));
    }

    private void route(ResourceID stationRef, ResourceID station) {
        ResourceID before = requireNonNullElse(
                station.equals(stationRef)
                        ? sharedStations.remove(stationRef)
                        : sharedStations.put(stationRef, station),
                stationRef);
        if (!before.equals(station)) {
            moveWaiting(stationRef, before, station);
        }
    }

    private void moveWaiting(ResourceID stationRef, ResourceID from, ResourceID to) {
        queue(from).takeWaiting(agent -> stationRefOf(agent).equals(stationRef)).forEach(agent -> place(agent, to));
        queue(to).referenceChanged((name, _) -> name.equals(stationRef.getName()));
    }

    private ResourceID stationToPlaceOn(Agent agent, ResourceID current) {
        String started = agent.getStatus() == null ? null : agent.getStatus().station();
        if (started != null) {
            return idInNamespaceOf(agent, started);
        }
        return queue(current).isRunning(agent)
                ? current
                : sharedStations.getOrDefault(stationRefOf(agent), stationRefOf(agent));
    }

    private void place(Agent agent, ResourceID station) {
        if (station.equals(stationRefOf(agent))) {
            placements.remove(ResourceID.fromResource(agent));
        } else {
            placements.put(ResourceID.fromResource(agent), station);
        }
        queue(station).putAgent(agent, hasJob.test(agent));
    }

    private StationQueue queue(ResourceID station) {
        used.add(station);
        return stations.computeIfAbsent(station, _ -> new StationQueue());
    }

    private void update(Runnable change) {
        decide(() -> {
            change.run();
            return true;
        });
    }

    /** The Agents are woken outside the lock, because the framework takes a lock of its own for that. */
    private boolean decide(BooleanSupplier change) {
        boolean result;
        List<ResourceID> due = new ArrayList<>();
        synchronized (this) {
            result = change.getAsBoolean();
            for (ResourceID station : used) {
                StationQueue queue = requireNonNull(stations.get(station));
                queue.takeDue(clock.instant())
                        .forEach(name -> due.add(
                                new ResourceID(name, station.getNamespace().orElseThrow())));
                if (queue.isEmpty()) {
                    stations.remove(station);
                }
            }
            used.clear();
        }
        due.forEach(wake);
        return result;
    }

    private ResourceID stationOf(Agent agent) {
        return placements.getOrDefault(ResourceID.fromResource(agent), stationRefOf(agent));
    }

    private static ResourceID stationRefOf(Agent agent) {
        return idInNamespaceOf(agent, agent.getSpec().stationRef());
    }

    private static ResourceID stationOfRun(HasMetadata jobOrPod) {
        return idInNamespaceOf(jobOrPod, annotation(jobOrPod, Labels.STATION));
    }

    private static ResourceID idInNamespaceOf(HasMetadata resource, String name) {
        return new ResourceID(name, resource.getMetadata().getNamespace());
    }

    private static String annotation(HasMetadata resource, String key) {
        return resource.getMetadata().getAnnotations().getOrDefault(key, "");
    }
}
