package dev.postern.operator.webhook;

import dev.postern.client.OperatorConfig;
import dev.postern.common.text.Json;
import dev.postern.crds.Api;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes a delivery from a standby replica to the leader, through an annotation of a Lease that the chart creates. A write to the
 * spawner itself would conflict with the status writes of a poll in progress.
 */
public final class WakeRelay {
    private static final Logger LOG = LoggerFactory.getLogger(WakeRelay.class);
    private static final String ANNOTATION = Api.GROUP + "/wake";

    private final Resource<Lease> lease;

    /** A burst of deliveries for one spawner becomes one write, and only one write is in progress. */
    private final Set<String> unsent = ConcurrentHashMap.newKeySet();

    private final Executor sender =
            Executors.newSingleThreadExecutor(Thread.ofVirtual().factory());
    private volatile @Nullable Consumer<String> leader;

    public WakeRelay(KubernetesClient client, OperatorConfig config) {
        lease = client.leases().inNamespace(config.namespace()).withName(config.release() + "-webhooks");
    }

    public void wake(String spawnerUid) {
        Consumer<String> here = leader;
        if (here != null) {
            here.accept(spawnerUid);
        } else if (unsent.add(spawnerUid)) {
            sender.execute(() -> send(spawnerUid));
        }
    }

    private void send(String spawnerUid) {
        unsent.remove(spawnerUid);
        try {
            lease.patch(
                    PatchContext.of(PatchType.JSON_MERGE),
                    Json.write(Map.of(
                            "metadata",
                            Map.of("annotations", Map.of(ANNOTATION, spawnerUid + " " + UUID.randomUUID())))));
        } catch (KubernetesClientException e) {
            LOG.warn(
                    "Could not pass a webhook's delivery to the leader, so its next poll finds the change: {}",
                    e.getMessage());
        }
    }

    /** Call this when this replica has become the leader. */
    public void lead(Consumer<String> wakeSpawner) {
        leader = wakeSpawner;
        var _ = lease.runnableInformer(0)
                .exceptionHandler((_, _) -> true)
                .addEventHandler(new ResourceEventHandler<Lease>() {
                    @Override
                    public void onAdd(Lease added) {}

                    @Override
                    public void onUpdate(Lease before, Lease after) {
                        wakeSpawner.accept(after.getMetadata()
                                .getAnnotations()
                                .getOrDefault(ANNOTATION, "")
                                .replaceFirst(" .*", ""));
                    }

                    @Override
                    public void onDelete(Lease deleted, boolean finalStateUnknown) {}
                })
                .start();
    }
}
