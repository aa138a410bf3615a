package dev.postern.e2e.chaos;

import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.kit.Server;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** A proxy in front of the real Gitea, for git and the API. It fails some requests, before or after Gitea has carried them out. */
final class FaultyForge implements AutoCloseable {
    /** Each kind of fault hits one request in this many. */
    private static final int ODDS = 40;

    private final Random random;
    private final Server server = new Server(Cluster.ADDRESS, 0, this::handle);
    private final AtomicInteger failed = new AtomicInteger();

    private volatile Instant downUntil = Instant.EPOCH;
    private volatile boolean mended;

    FaultyForge(long seed) {
        random = new Random(seed);
    }

    String url() {
        return server.url();
    }

    int failedRequests() {
        return failed.get();
    }

    void goDownFor(Duration time) {
        downUntil = Instant.now().plus(time);
    }

    /** From now on, every request goes through. */
    void stopFailing() {
        mended = true;
    }

    private Server.Response handle(Server.Request request) throws IOException {
        if (mended) {
            return GiteaRepo.forward(request);
        }
        if (Instant.now().isBefore(downUntil)) {
            return failure(503, Map.of());
        }
        return switch (random.nextInt(ODDS)) {
            case 0 -> failure(502, Map.of());
            case 1 -> failure(429, Map.of("Retry-After", "1"));
            case 2 -> {
                GiteaRepo.forward(request);
                yield failure(504, Map.of());
            }
            case 3 -> {
                GiteaRepo.forward(request);
                failed.incrementAndGet();
                throw new IOException("the server closes the connection without an answer");
            }
            default -> GiteaRepo.forward(request);
        };
    }

    private Server.Response failure(int status, Map<String, String> headers) {
        failed.incrementAndGet();
        return new Server.Response(status, headers, "the proxy failed on purpose");
    }

    @Override
    public void close() {
        server.close();
    }
}
