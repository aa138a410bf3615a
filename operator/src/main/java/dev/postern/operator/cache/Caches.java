package dev.postern.operator.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Hands out the stores of one scope, and audits them all. */
public final class Caches {
    /** Objects to a page of a list. A page is in memory whole, with every output in it. */
    public static final long PAGE = 100;

    private final KubernetesClient client;
    private final Optional<String> namespace;
    private final List<WatchAudit<?>> audits = new CopyOnWriteArrayList<>();

    public Caches(KubernetesClient client, Optional<String> namespace) {
        this.client = client;
        this.namespace = namespace;
    }

    public <R extends HasMetadata> InformerStore<R> whole(Class<R> type) {
        return pruned(type, null, UnaryOperator.identity());
    }

    /** @param selector the labels that its informer asks for */
    public <R extends HasMetadata> InformerStore<R> pruned(
            Class<R> type, @Nullable String selector, UnaryOperator<R> prune) {
        InformerStore<R> store = new InformerStore<>(prune);
        FilterWatchListDeletable<R, KubernetesResourceList<R>, Resource<R>> live = namespace.isPresent()
                ? client.resources(type).inNamespace(namespace.get())
                : client.resources(type).inAnyNamespace();
        audits.add(new WatchAudit<>(type, selector == null ? live : live.withLabelSelector(selector), store));
        return store;
    }

    public void audit() {
        audits.forEach(WatchAudit::check);
    }

    public boolean areCurrent() {
        return audits.stream().allMatch(WatchAudit::isCurrent);
    }
}
