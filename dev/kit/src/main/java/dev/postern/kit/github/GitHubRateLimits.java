package dev.postern.kit.github;

import dev.postern.kit.Server;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** GitHub's rate limits, as an interceptor. All requests count as one user's, and each limit holds for any window of its length. */
public final class GitHubRateLimits implements GitHubStandIn.Interceptor {

    public enum Limit {
        /** A 304 is free. */
        REQUESTS(5000, Duration.ofHours(1)),
        REQUESTS_PER_MINUTE(900, Duration.ofMinutes(1)),
        /** A query costs a point for each hundred lists that it reads, and at least one. */
        GRAPHQL_POINTS(5000, Duration.ofHours(1)),
        WRITES_PER_MINUTE(80, Duration.ofMinutes(1)),
        WRITES_PER_HOUR(500, Duration.ofHours(1));

        private final int max;
        private final Duration window;

        Limit(int max, Duration window) {
            this.max = max;
            this.window = window;
        }
    }

    private final InstantSource clock;
    private final Map<Limit, Deque<Instant>> uses = new EnumMap<>(Limit.class);
    private final Map<Limit, Integer> peaks = new EnumMap<>(Limit.class);
    private final List<Limit> hits = new ArrayList<>();

    public GitHubRateLimits(InstantSource clock) {
        this.clock = clock;
    }

    /** The limit of each request that was refused. */
    public synchronized List<Limit> hits() {
        return List.copyOf(hits);
    }

    /** The most that any window has held. */
    public synchronized int peak(Limit limit) {
        return peaks.getOrDefault(limit, 0);
    }

    @Override
    public Server.Response intercept(Server.Request request, Server.Handler next) throws IOException {
        String path = request.uri().getPath();
        if (!path.startsWith("/api/") || path.matches(".*/(installation|installation/token|access_tokens)")) {
            return next.handle(request);
        }
        boolean isQuery = path.equals("/api/graphql");
        Map<Limit, Integer> costs = costsOf(
                isQuery
                        ? request.text().contains("mutation")
                        : !request.method().equals("GET"));
        costs.put(isQuery ? Limit.GRAPHQL_POINTS : Limit.REQUESTS, isQuery ? pointsOf(request.text()) : 1);

        if (!fits(costs)) {
            return new Server.Response(
                    403, Map.of("Retry-After", "60"), "{\"message\": \"You have exceeded a rate limit.\"}");
        }
        Server.Response response = next.handle(request);
        if (response.status() == 304) {
            costs.remove(Limit.REQUESTS);
        }
        count(costs);
        return response;
    }

    /** Counts a request that the test does not really send. */
    public void count(String method) {
        Map<Limit, Integer> costs = costsOf(!method.equals("GET"));
        costs.put(Limit.REQUESTS, 1);
        if (fits(costs)) {
            count(costs);
        }
    }

    private static Map<Limit, Integer> costsOf(boolean writes) {
        return new EnumMap<>(
                writes
                        ? Map.of(Limit.REQUESTS_PER_MINUTE, 1, Limit.WRITES_PER_MINUTE, 1, Limit.WRITES_PER_HOUR, 1)
                        : Map.of(Limit.REQUESTS_PER_MINUTE, 1));
    }

    private static int pointsOf(String query) {
        return Math.max(1, Math.round((query.split("\\(first:", -1).length - 1) / 100f));
    }

    private synchronized boolean fits(Map<Limit, Integer> costs) {
        return !hits.addAll(costs.entrySet().stream()
                .filter(cost -> usesOf(cost.getKey()).size() + cost.getValue() > cost.getKey().max)
                .map(Map.Entry::getKey)
                .toList());
    }

    private synchronized void count(Map<Limit, Integer> costs) {
        costs.forEach((limit, cost) -> {
            Deque<Instant> times = usesOf(limit);
            times.addAll(Collections.nCopies(cost, clock.instant()));
            peaks.merge(limit, times.size(), Math::max);
        });
    }

    private Deque<Instant> usesOf(Limit limit) {
        Deque<Instant> times = uses.computeIfAbsent(limit, _ -> new ArrayDeque<>());
        Instant start = clock.instant().minus(limit.window);
        while (!times.isEmpty() && !times.getFirst().isAfter(start)) {
            times.removeFirst();
        }
        return times;
    }
}
