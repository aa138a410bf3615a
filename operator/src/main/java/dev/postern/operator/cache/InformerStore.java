package dev.postern.operator.cache;

import dev.postern.common.process.HeapTrimmer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An informer's objects of one kind, each cut down to what the operator reads. */
public final class InformerStore<R extends HasMetadata> extends BasicItemStore<R> {
    private final UnaryOperator<R> prune;
    private final List<Listener<R>> listeners = new CopyOnWriteArrayList<>();
    private final AtomicLong changes = new AtomicLong();

    /** Called on the informer's thread, in the order of the changes, and before the reconciles that they cause. */
    public interface Listener<R> {
        void changed(R resource, boolean exists);
    }

    public InformerStore(UnaryOperator<R> prune) {
        super(Cache::metaNamespaceKeyFunc);
        this.prune = prune;
    }

    public void listen(Listener<R> listener) {
        listeners.add(listener);
    }

    public Optional<R> find(String namespace, String name) {
        return Optional.ofNullable(get(Cache.namespaceKeyFunc(namespace, name)));
    }

    /** It looks at every object, so use it only for a kind that has few. */
    public Stream<R> inNamespace(String namespace) {
        return values().filter(resource -> resource.getMetadata().getNamespace().equals(namespace));
    }

    /** Whether this very object is in the store, and not only another of the same name. */
    public boolean contains(R resource) {
        R stored = get(getKey(resource));
        return stored != null
                && stored.getMetadata().getUid().equals(resource.getMetadata().getUid());
    }

    long changes() {
        return changes.get();
    }

    @Override
    public @Nullable R put(String key, R whole) {
        R after = prune.apply(whole);
        R before = super.put(key, after);
        HeapTrimmer.OPERATOR.collectIfGrown();
        changes.incrementAndGet();
        // A list after a broken watch can show an object that was deleted and made again as one change.
        if (before != null
                && !before.getMetadata().getUid().equals(after.getMetadata().getUid())) {
            listeners.forEach(listener -> listener.changed(before, false));
        }
        listeners.forEach(listener -> listener.changed(after, true));
        return before;
    }

    @Override
    public @Nullable R remove(String key) {
        R before = super.remove(key);
        changes.incrementAndGet();
        if (before != null) {
            listeners.forEach(listener -> listener.changed(before, false));
        }
        return before;
    }
}
