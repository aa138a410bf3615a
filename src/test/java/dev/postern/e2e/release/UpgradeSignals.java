package dev.postern.e2e.release;

import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.Cluster;
import dev.postern.kit.Server;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Records what the agents announce, and keeps those that ask for it waiting until the upgrade is done. */
final class UpgradeSignals implements AutoCloseable {
    private final CompletableFuture<Boolean> upgraded = new CompletableFuture<>();
    private final Server server = new Server(Cluster.ADDRESS, 0, request -> {
        if (request.uri().getPath().startsWith("/wait")) {
            awaitUpgrade();
        }
        return Server.Response.json(404, Map.of());
    });

    /** A shell command that announces the path. The agent image has no curl, so git makes the request. */
    String announceCommand(String path) {
        return "git ls-remote " + server.url() + path + " || true";
    }

    /** A shell command that announces {@code /wait/NAME}, and returns after the upgrade. */
    String waitCommand(String name) {
        return announceCommand("/wait/" + name);
    }

    String host() {
        return URI.create(server.url()).getAuthority();
    }

    Stream<String> paths() {
        return server.requests().stream().map(request -> request.uri().getPath());
    }

    void awaitPath(String prefix) {
        await().atMost(UpgradeCheck.TIMEOUT).until(() -> paths().anyMatch(path -> path.startsWith(prefix)));
    }

    void markUpgraded() {
        upgraded.complete(true);
    }

    boolean isUpgraded() {
        return upgraded.isDone();
    }

    void awaitUpgrade() {
        upgraded.join();
    }

    @Override
    public void close() {
        server.close();
    }
}
