package dev.postern.operator.agent.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import dev.postern.operator.agent.Agents;
import dev.postern.planner.request.Catalog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AdmissionQueueTest {
    private static final String ENDED = "status: { phase: Succeeded }";

    private static final Catalog NO_OBJECTS = new Catalog() {
        @Override
        public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
            return Optional.empty();
        }

        @Override
        public List<Station> stations() {
            return List.of();
        }
    };

    private final List<String> woken = new ArrayList<>();
    private final Set<String> withJob = new HashSet<>();
    private final AdmissionQueue queue = new AdmissionQueue(
            agent -> withJob.contains(agent.getMetadata().getName()),
            _ -> NO_OBJECTS,
            agent -> woken.add(agent.getName()),
            Clock.fixed(Agents.START, ZoneOffset.UTC));

    private Agent see(String name, long second, String patch) {
        Agent agent = Agents.named(name, second, patch);
        queue.agentChanged(agent, true);
        return agent;
    }

    private boolean admits(Agent agent, String station) {
        return queue.admit(agent, "s", Agents.station(station));
    }

    /** The reconciles come in any order, and no write is ever seen in the cache. */
    @Property(seed = "6", tries = 50)
    void theLimitHoldsAndTheOldestGoFirst(@ForAll Random random) {
        AdmissionQueueTest fresh = new AdmissionQueueTest();
        int limit = 1 + random.nextInt(4);
        List<Agent> waiting = new ArrayList<>(IntStream.range(0, 12)
                .mapToObj(index -> fresh.see("a" + (99 - index), index / 5, "{}"))
                .toList());
        List<Agent> running = new ArrayList<>();
        while (!waiting.isEmpty()) {
            int place = random.nextInt(waiting.size());
            boolean hasRoom = running.size() + place < limit;

            assertThat(fresh.admits(waiting.get(place), "maxConcurrentRuns: " + limit))
                    .isEqualTo(hasRoom);
            if (hasRoom) {
                running.add(waiting.remove(place));
            } else if (!running.isEmpty() && random.nextBoolean()) {
                fresh.queue.agentChanged(running.remove(random.nextInt(running.size())), false);
            }
        }
    }

    @Test
    void anEndWakesOnlyTheFirstInTheQueue() {
        List<Agent> agents =
                Stream.of("a", "b", "c").map(name -> see(name, 0, "{}")).toList();
        assertThat(agents.reversed())
                .map(agent -> admits(agent, "{ concurrencyPolicy: Forbid, maxConcurrentRuns: 9 }"))
                .containsExactly(false, false, true);

        agents.subList(1, 3)
                .forEach(agent -> queue.agentChanged(
                        Agents.waitingFor(Agents.named(agent.getMetadata().getName(), 0, "{}"), Reason.QUEUED), true));
        see("a", 0, ENDED);

        assertThat(woken).containsExactly("b");
    }

    @Test
    void aNewLeaderCountsAJobThatStatusDoesNotNameAndAPodWhoseAgentIsGone() {
        Agent oldest = see("oldest", 0, "{}");
        see("unrecorded", 1, "{}");
        withJob.add("unrecorded");
        queue.jobChanged(new JobBuilder()
                .withNewMetadata()
                .withNamespace("ns")
                .addToAnnotations(Map.of(Labels.STATION, "s", Labels.AGENT, "unrecorded"))
                .endMetadata()
                .build());
        Pod pod = new PodBuilder()
                .withNewMetadata()
                .withName("p")
                .withNamespace("ns")
                .addToAnnotations(Map.of(Labels.STATION, "s", Labels.AGENT, "deleted"))
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .withName("agent")
                .endContainer()
                .endSpec()
                .build();
        queue.podChanged(pod, true);
        assertThat(admits(oldest, "maxConcurrentRuns: 2")).isFalse();

        queue.podChanged(pod, false);
        assertThat(admits(oldest, "maxConcurrentRuns: 2")).isTrue();
    }

    @Test
    void anEventLooksAtFewAgentsOfALongQueue() {
        AtomicInteger reads = new AtomicInteger();
        Agent running = see("running", 0, "status: { jobName: j }");
        for (int count = 0; count < 2000; count++) {
            Agent queued = Agents.countingReads(Agents.named("q" + count, 1, "{}"), reads);
            queue.agentChanged(Agents.waitingFor(queued, Reason.QUEUED), true);
        }
        reads.set(0);

        Agent newest = see("newest", 2, "{}");
        assertThat(admits(newest, "maxConcurrentRuns: 1")).isFalse();
        woken.clear();
        queue.agentChanged(running, false);
        assertThat(admits(newest, "maxConcurrentRuns: 1")).isFalse();

        assertThat(woken).containsOnly("q0");
        assertThat(reads.get()).isBetween(1, 400);
    }

    @Test
    void anAgentThatIsHeldOrCancelledHoldsNoPlace() {
        see("held", 0, "metadata: { annotations: { agents.re-cinq.com/hold: 'true' } }");
        see("cancelled", 0, "spec: { cancel: true }");

        assertThat(admits(see("next", 1, "{}"), "maxConcurrentRuns: 1")).isTrue();
    }

    @Test
    void replaceCancelsOnlyAsManyOfTheOldestAsItMustAndWaitsForThem() {
        StationSpec station = Agents.station("{ concurrencyPolicy: Replace, maxConcurrentRuns: 2 }");
        Stream.of("a", "b").forEach(name -> see(name, 0, "status: { jobName: j }"));
        Agent third = see("c", 1, "{}");
        assertThat(queue.admit(third, "s", station)).isFalse();
        assertThat(queue.toReplaceFor(third, station))
                .map(agent -> agent.getMetadata().getName())
                .containsExactly("a");

        see("a", 0, "{ spec: { cancel: true }, status: { jobName: j } }");
        assertThat(queue.toReplaceFor(third, station)).isEmpty();
        assertThat(queue.admit(third, "s", station)).isFalse();
    }
}
