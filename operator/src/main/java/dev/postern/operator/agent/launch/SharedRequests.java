package dev.postern.operator.agent.launch;

import dev.postern.client.ClusterCatalog;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.station.Station;
import dev.postern.planner.request.Catalog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a burst of Agents share the requests that are the same for all of them, such as reading their Station.
 *
 * <p>An Agent only ever gets the result of a request that was sent after the operator had seen that Agent. A recipe that
 * was applied just before its Agent is therefore never missing or out of date, which an informer's cache could not
 * promise. Only an Agent's first attempt to launch goes back that far; a later one needs a request sent after the
 * attempt began. A result is also shared for only a second, so that an edit takes effect during a long burst.
 */
final class SharedRequests {
    private static final Duration MAX_AGE = Duration.ofSeconds(1);

    /** Takes the place of the time at which an Agent was first seen, once its first attempt has begun. */
    private static final long ATTEMPTED = -1;

    private final InstantSource clock;

    /** A logical clock, which orders the first sightings of Agents and the requests. */
    private final AtomicLong ticks = new AtomicLong();

    /** It holds the Agents that have no status yet. The results are dropped whenever there is none. */
    private final Map<String, Long> firstSeenByUid = new ConcurrentHashMap<>();

    private final Map<Key, LatestResult> results = new ConcurrentHashMap<>();

    private record Key(String namespace, Class<?> kind, String name) {}

    private final class LatestResult {
        private long sentAt;
        private Instant expiresAt = Instant.MIN;
        private @Nullable Object value;

        /** Callers wait for a request in flight, and then share the next one. A failure is not shared. */
        synchronized Object sentAfter(long tick, Supplier<?> request) {
            if (value == null || sentAt < tick || clock.instant().isAfter(expiresAt)) {
                long sending = ticks.incrementAndGet();
                value = request.get();
                sentAt = sending;
                expiresAt = clock.instant().plus(MAX_AGE);
            }
            return value;
        }
    }

    SharedRequests(InstantSource clock) {
        this.clock = clock;
    }

    void agentChanged(Agent agent, boolean exists) {
        String uid = agent.getMetadata().getUid();
        if (exists && agent.reason().isEmpty() && !agent.hasEnded()) {
            firstSeenByUid.putIfAbsent(uid, ticks.incrementAndGet());
        } else {
            firstSeenByUid.remove(uid);
            if (firstSeenByUid.isEmpty()) {
                results.clear();
            }
        }
    }

    Attempt beginAttempt(Agent agent) {
        Long firstSeen = firstSeenByUid.replace(agent.getMetadata().getUid(), ATTEMPTED);
        return new Attempt(
                agent.getMetadata().getNamespace(),
                firstSeen == null || firstSeen == ATTEMPTED ? ticks.incrementAndGet() : firstSeen);
    }

    /** The requests of one attempt to launch one Agent. */
    final class Attempt {
        private final String namespace;
        private final long notBefore;

        private Attempt(String namespace, long notBefore) {
            this.namespace = namespace;
            this.notBefore = notBefore;
        }

        /** All callers must pass the same request for the same kind and name, and none may modify the result. */
        @SuppressWarnings("unchecked")
        <T> T share(Class<?> kind, String name, Supplier<T> request) {
            return (T) results.computeIfAbsent(new Key(namespace, kind, name), _ -> new LatestResult())
                    .sentAfter(notBefore, request);
        }

        List<AgentBudget> budgets(KubernetesClient client) {
            return share(
                    List.class,
                    "budgets",
                    () -> client.resources(AgentBudget.class)
                            .inNamespace(namespace)
                            .list()
                            .getItems());
        }

        Catalog catalog(KubernetesClient client) {
            Catalog live = new ClusterCatalog(client, namespace);
            return new Catalog() {
                @Override
                public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
                    return share(type, name, () -> live.find(type, name));
                }

                @Override
                public List<Station> stations() {
                    return share(List.class, "stations", live::stations);
                }
            };
        }
    }
}
