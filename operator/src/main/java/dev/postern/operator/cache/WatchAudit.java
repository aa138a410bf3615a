package dev.postern.operator.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Detects a watch that has stopped delivering events without an error. While a store gets no changes, a second watch asks
 * the API server whether there have been any. That needs no write, so an idle operator stays idle.
 */
public final class WatchAudit<R extends HasMetadata> {
    private static final Logger LOG = LoggerFactory.getLogger(WatchAudit.class);
    private static final Duration PROBE_DURATION = Duration.ofSeconds(1);

    /** After one miss, the change may simply still be on its way. */
    private static final int MISSES_UNTIL_DEAD = 2;

    private final Class<R> type;
    private final FilterWatchListDeletable<R, KubernetesResourceList<R>, Resource<R>> live;
    private final InformerStore<R> store;
    private long changes = -1;
    private String quietSince = "";
    private volatile int missed;

    public WatchAudit(
            Class<R> type,
            FilterWatchListDeletable<R, KubernetesResourceList<R>, Resource<R>> live,
            InformerStore<R> store) {
        this.type = type;
        this.live = live;
        this.store = store;
    }

    public boolean isCurrent() {
        return missed < MISSES_UNTIL_DEAD;
    }

    public synchronized void check() {
        long now = store.changes();
        if (now != changes) {
            missed = 0;
            quietSince = live.list(new ListOptionsBuilder().withLimit(1L).build())
                    .getMetadata()
                    .getResourceVersion();
            changes = now;
        } else if (hasChanged()) {
            missed = missed + 1;
            if (!isCurrent()) {
                LOG.error(
                        "The watch of {} has missed changes, so the health check fails until it catches up",
                        type.getSimpleName());
            }
        }
    }

    private boolean hasChanged() {
        CompletableFuture<Boolean> changed = new CompletableFuture<>();
        Watcher<R> watcher = new Watcher<>() {
            @Override
            public void eventReceived(Action action, R resource) {
                if (action != Action.BOOKMARK && action != Action.ERROR) {
                    changed.complete(true);
                }
            }

            @Override
            public void onClose(WatcherException cause) {
                changed.completeExceptionally(cause);
            }
        };
        try (Watch _ = live.watch(
                new ListOptionsBuilder().withResourceVersion(quietSince).build(), watcher)) {
            return changed.completeOnTimeout(false, PROBE_DURATION.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException _) {
            // The server no longer remembers that version, so the next check takes a new one.
            changes = -1;
            return false;
        }
    }
}
