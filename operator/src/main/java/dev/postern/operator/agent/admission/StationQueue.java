package dev.postern.operator.agent.admission;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.station.StationSpec;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.StopRequest;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The unfinished Agents and the running pods of one Station. No operation takes more than logarithmic time in the
 * number of waiting Agents, plus time linear in the Station's limit for each of its recipes. The one exception is
 * {@link #takeWaiting}. It is not thread-safe.
 */
final class StationQueue {
    /** Whether an Agent waits for one of these depends on its Station and recipe, and not on the Agent itself. */
    private static final Set<Reason> SHARED_WAITS =
            EnumSet.of(Reason.QUEUED, Reason.STATION_NOT_FOUND, Reason.RECIPE_NOT_FOUND, Reason.RECIPE_IS_NEW);

    /** Timestamps are in whole seconds, so the order of arrival breaks ties. */
    private static final Comparator<Entry> OLDEST_FIRST = Comparator.comparing(
                    (Entry entry) -> entry.agent().getMetadata().getCreationTimestamp())
            .thenComparingLong(Entry::arrival);

    private final Map<String, Entry> byName = new HashMap<>();
    private final Map<String, Entry> running = new HashMap<>();
    private final NavigableSet<Entry> waiting = new TreeSet<>(OLDEST_FIRST);

    /** The running and waiting Agents that nobody has asked to stop. */
    private final NavigableSet<Entry> replaceable = new TreeSet<>(OLDEST_FIRST);

    /** The waiting Agents whose status says the same thing. */
    private final Map<WaitCause, NavigableSet<Entry>> groups = new HashMap<>();

    private final Map<String, PodState> pods = new HashMap<>();

    /** The names of the Agents that need a reconcile. */
    private final Set<String> due = new LinkedHashSet<>();

    private long arrivals;

    /** As the last call of {@link #admit} saw it. */
    private @Nullable StationSpec station;

    /** @param admitted whether it was given a slot, which the caches show only after a delay */
    private record Entry(Agent agent, long arrival, boolean hasJob, boolean admitted) {
        String name() {
            return agent.getMetadata().getName();
        }

        boolean isRunning() {
            return admitted || hasJob || agent.hasStarted();
        }

        boolean wantsToRun() {
            return !agent.awaitsRelease()
                    && StopRequest.of(agent).isEmpty()
                    && (agent.fault().isEmpty() || isRunning());
        }

        /**
         * An Agent that waits for a budget must not hold back a redelivery, which costs nothing. One that lacks its recipe must
         * not hold back the other recipes of a shared Station.
         */
        boolean letsOthersPass() {
            return agent.hasReason(Reason.WAITING_FOR_BUDGET) || agent.hasReason(Reason.RECIPE_NOT_FOUND);
        }

        Optional<WaitCause> waitCause() {
            return agent.reason()
                    .filter(reason -> SHARED_WAITS.contains(reason) && wantsToRun() && !isRunning())
                    .filter(_ -> Objects.equals(
                            agent.getStatus().observedGeneration(),
                            agent.getMetadata().getGeneration()))
                    .map(reason -> new WaitCause(
                            agent.getSpec().stationRef(),
                            reason,
                            agent.getStatus().conditions().getFirst().getMessage()));
        }

        Entry withAdmitted(boolean value) {
            return new Entry(agent, arrival, hasJob, value);
        }
    }

    /** The Agents of each recipe on a shared Station have groups of their own. */
    private record WaitCause(String stationRef, Reason reason, String message) {}

    boolean isEmpty() {
        return byName.isEmpty() && pods.isEmpty();
    }

    void putAgent(Agent agent, boolean hasJob) {
        Entry before = byName.get(agent.getMetadata().getName());
        swapEntry(
                before,
                before == null
                        ? new Entry(agent, arrivals++, hasJob, false)
                        : new Entry(agent, before.arrival(), hasJob, before.admitted()));
    }

    void removeAgent(Agent agent) {
        swapEntry(byName.get(agent.getMetadata().getName()), null);
    }

    /** Removes the matching Agents that are not running, and returns them oldest first. It looks at every Agent. */
    List<Agent> takeWaiting(Predicate<Agent> matches) {
        List<Entry> taken = byName.values().stream()
                .filter(entry -> !entry.isRunning() && matches.test(entry.agent()))
                .sorted(OLDEST_FIRST)
                .toList();
        taken.forEach(entry -> swapEntry(entry, null));
        return taken.stream().map(Entry::agent).toList();
    }

    boolean isRunning(Agent agent) {
        return find(agent).filter(Entry::isRunning).isPresent();
    }

    void updateJob(String agentName, Predicate<Agent> hasJob) {
        Entry entry = byName.get(agentName);
        if (entry != null) {
            putAgent(entry.agent(), hasJob.test(entry.agent()));
        }
    }

    void updatePod(PodState pod) {
        if (pod.occupiesNode()) {
            pods.put(pod.name(), pod);
        } else {
            pods.remove(pod.name());
        }
    }

    boolean admit(Agent agent, StationSpec spec, Instant now) {
        station = spec;
        Optional<Entry> entry = find(agent).filter(found -> found.admitted() || hasSlotFor(found, now));
        entry.ifPresent(found -> swapEntry(found, found.withAdmitted(true)));
        return entry.isPresent();
    }

    void release(Agent agent) {
        find(agent).ifPresent(entry -> swapEntry(entry, entry.withAdmitted(false)));
    }

    /** The oldest Agents that must stop so that this one and those that remain before it fit the limit. */
    List<Agent> toReplaceFor(Agent agent, int limit) {
        return find(agent).stream()
                .flatMap(entry -> replaceable.headSet(entry, false).reversed().stream())
                .skip(limit - 1L)
                .map(Entry::agent)
                .toList()
                .reversed();
    }

    boolean isQueuedBehindOthers(Agent agent) {
        return find(agent)
                .flatMap(entry -> entry.waitCause()
                        .filter(cause -> cause.reason() == Reason.QUEUED)
                        .map(groups::get)
                        .filter(group -> group.first().arrival() != entry.arrival()))
                .isPresent();
    }

    /**
     * Makes the first Agent of each group due, if the changed Station or recipe could concern it.
     *
     * @param usesIt whether the Agents with this {@code stationRef} are affected, on a Station with this spec; asked only
     *     for queued Agents, whose recipe is known
     */
    void referenceChanged(BiPredicate<String, StationSpec> usesIt) {
        groups.forEach((cause, group) -> {
            if (cause.reason() != Reason.QUEUED || station == null || usesIt.test(cause.stationRef(), station)) {
                due.add(group.first().name());
            }
        });
    }

    /** Returns the names of the Agents to reconcile after the changes since the last call. */
    List<String> takeDue(Instant now) {
        groups.forEach((cause, group) -> {
            if (cause.reason() == Reason.QUEUED && hasSlotFor(group.first(), now)) {
                due.add(group.first().name());
            }
        });
        List<String> names = List.copyOf(due);
        due.clear();
        return names;
    }

    private Optional<Entry> find(Agent agent) {
        return Optional.ofNullable(byName.get(agent.getMetadata().getName()))
                .filter(entry -> entry.agent()
                        .getMetadata()
                        .getUid()
                        .equals(agent.getMetadata().getUid()));
    }

    private boolean hasSlotFor(Entry entry, Instant now) {
        if (station == null || station.limit().isEmpty()) {
            return true;
        }
        long free = (long) station.limit().orElseThrow() - running.size();
        if (free > 0) {
            free -= pods.values().stream()
                    .filter(pod -> takesExtraSlot(pod, now))
                    .count();
        }
        // A view of a TreeSet counts all of its elements to know its size, so the older Agents are counted by hand.
        Iterator<Entry> older = waiting.headSet(entry, false).iterator();
        for (; free > 0 && older.hasNext(); free--) {
            older.next();
        }
        return free > 0;
    }

    /** A pod outlives its Agent for as long as it takes to stop, and by then another Agent may have the same name. */
    private boolean takesExtraSlot(PodState pod, Instant now) {
        Entry owner = running.get(pod.agentName());
        boolean countedWithAgent = owner != null
                && owner.agent().getStatus() != null
                && pod.name().equals(owner.agent().getStatus().podName());
        return !countedWithAgent && !pod.isGated() && !pod.isAbandoned(now);
    }

    private void swapEntry(@Nullable Entry before, @Nullable Entry after) {
        if (before != null) {
            byName.remove(before.name());
            running.remove(before.name());
            waiting.remove(before);
            replaceable.remove(before);
            before.waitCause()
                    .filter(cause -> after == null || !after.waitCause().equals(Optional.of(cause)))
                    .ifPresent(cause -> leaveGroup(before, cause));
        }
        if (after != null) {
            add(after);
        }
    }

    private void add(Entry entry) {
        byName.put(entry.name(), entry);
        if (entry.isRunning()) {
            running.put(entry.name(), entry);
        } else if (entry.wantsToRun() && !entry.letsOthersPass()) {
            waiting.add(entry);
        }
        if (entry.wantsToRun()) {
            replaceable.add(entry);
        }
        entry.waitCause()
                .ifPresent(cause -> groups.computeIfAbsent(cause, _ -> new TreeSet<>(OLDEST_FIRST))
                        .add(entry));
    }

    /** Whatever made the first Agent leave may apply to the next one too. */
    private void leaveGroup(Entry entry, WaitCause cause) {
        NavigableSet<Entry> group = requireNonNull(groups.get(cause));
        boolean wasFirst = group.first().arrival() == entry.arrival();
        group.remove(entry);
        if (group.isEmpty()) {
            groups.remove(cause);
        } else if (wasFirst) {
            due.add(group.first().name());
        }
    }
}
