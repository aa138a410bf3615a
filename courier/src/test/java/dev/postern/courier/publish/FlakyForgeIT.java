package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.courier.CourierRun;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubPulls;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Too long for {@code make check}, so it runs with {@code make e2e-extended}. */
@Tag("extended")
class FlakyForgeIT extends CourierFixture {
    private static final int DELIVERIES = 200;
    private static final Pattern REPO = Pattern.compile("acme/(app\\d+)");

    private enum Fault {
        DROP,
        DELAY,
        RATE_LIMIT,
        SERVER_ERROR,
        LOST_RESPONSE
    }

    private final Map<String, Random> randomByRepo = new ConcurrentHashMap<>();
    private final Set<String> injectedFaults = ConcurrentHashMap.newKeySet();
    private final Queue<String> writes = new ConcurrentLinkedQueue<>();

    @Test
    void twoHundredDeliveriesGiveTwoHundredPullRequests() throws Exception {
        github.intercept(this::injectFaults);
        List<Future<String>> urls = new ArrayList<>();
        try (ExecutorService runs = Executors.newFixedThreadPool(12)) {
            IntStream.range(0, DELIVERIES).forEach(seed -> urls.add(runs.submit(() -> deliver(seed))));
        }

        List<String> reported = new ArrayList<>();
        for (Future<String> url : urls) {
            reported.add(url.get());
        }
        assertThat(github.pulls().all())
                .map(GitHubPulls.Pull::url)
                .hasSize(DELIVERIES)
                .containsExactlyInAnyOrderElementsOf(reported);
        assertThat(writes).hasSize(2 * DELIVERIES).doesNotHaveDuplicates();
        for (String step : List.of(
                "GET refs",
                "POST git-upload-pack",
                "POST git-receive-pack",
                "GET pulls",
                "POST pulls",
                "POST labels")) {
            assertThat(injectedFaults)
                    .containsAll(Stream.of(Fault.values())
                            .map(fault -> step + " " + fault)
                            .toList());
        }
    }

    private String deliver(int seed) throws IOException {
        String name = "app" + seed;
        Path repository = github.createRepository("acme/" + name);
        randomByRepo.put(name, new Random(seed));
        CourierRun own = newRun();
        own.url = github.cloneUrl("acme/" + name);
        own.target = new RepoName("acme", name);
        own.branches = new Branches(seed % 2 == 0 ? "agent/run" : "fix/it", "main");
        own.labels = List.of("bot");
        own.timeoutSeconds = 600;

        Event.Delivery event = own.run("put a.txt " + seed + "; commit");

        assertThat(event.status()).as(event.reason()).isEqualTo(Event.Delivery.Outcome.OPENED);
        assertThat(Command.sh(repository, "git rev-parse " + own.branches.head()))
                .isEqualTo(event.change().commit())
                .isEqualTo(own.agent("git rev-parse HEAD"));
        return event.url();
    }

    /**
     * Fails one request in five. Each run has its own random sequence, so its faults do not depend on the other runs.
     */
    private Server.Response injectFaults(Server.Request request, Server.Handler next) throws IOException {
        String path = request.uri().getPath();
        String repo = REPO.matcher(path).results().findFirst().orElseThrow().group(1);
        String step = request.method() + " " + path.substring(path.lastIndexOf('/') + 1);
        Server.Handler forge = passed -> {
            if (step.equals("POST git-receive-pack") || step.equals("POST pulls")) {
                writes.add(repo + " " + step);
            }
            return next.handle(passed);
        };
        int roll = randomByRepo.get(repo).nextInt(5 * Fault.values().length);
        if (roll >= Fault.values().length) {
            return forge.handle(request);
        }
        Fault fault = Fault.values()[roll];
        injectedFaults.add(step + " " + fault);
        return switch (fault) {
            case DROP -> throw new IOException("dropped");
            case DELAY -> {
                java.util.concurrent.locks.LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(300));
                yield forge.handle(request);
            }
            case RATE_LIMIT -> new Server.Response(path.startsWith("/api") ? 403 : 429, Map.of("Retry-After", "1"), "");
            case SERVER_ERROR -> new Server.Response(502, Map.of(), "");
            case LOST_RESPONSE -> {
                forge.handle(request);
                throw new IOException("lost");
            }
        };
    }
}
