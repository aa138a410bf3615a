package dev.postern.e2e.bench;

import dev.postern.e2e.fixtures.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Watches a kind of resource, and records when each object first matched a condition. */
final class WatchTimer<R extends HasMetadata> implements AutoCloseable {
    private final Map<String, CompletableFuture<Long>> nanos = new ConcurrentHashMap<>();
    private final Watch watch;

    WatchTimer(Class<R> type, String namespace, Predicate<R> wanted) {
        var objects = Cluster.CLIENT.resources(type).inNamespace(namespace);
        String now = objects.list(new ListOptionsBuilder().withLimit(1L).build())
                .getMetadata()
                .getResourceVersion();
        watch = objects.withResourceVersion(now).watch(new Watcher<>() {
            @Override
            public void eventReceived(Action action, R resource) {
                if (wanted.test(resource)) {
                    of(resource.getMetadata().getName()).complete(System.nanoTime());
                }
            }

            @Override
            public void onClose(WatcherException cause) {
                nanos.values().forEach(sighting -> sighting.completeExceptionally(cause));
            }
        });
    }

    private CompletableFuture<Long> of(String name) {
        return nanos.computeIfAbsent(name, _ -> new CompletableFuture<>());
    }

    /** Waits until the object has matched, and returns the {@link System#nanoTime} at which it did. */
    long await(String name) {
        return of(name).orTimeout(5, TimeUnit.MINUTES).join();
    }

    @Override
    public void close() {
        watch.close();
    }
}
