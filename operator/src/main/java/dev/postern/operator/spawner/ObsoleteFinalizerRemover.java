package dev.postern.operator.spawner;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.postern.common.text.Json;
import dev.postern.crds.Api;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.operator.cache.InformerStore;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes the finalizer that earlier releases put on every spawner. It would block the deletion of the spawner and of
 * its namespace once the operator is uninstalled. This listens to the cache because the framework does not reconcile an
 * object that is already being deleted.
 */
record ObsoleteFinalizerRemover(KubernetesClient client) implements InformerStore.Listener<AgentSpawner> {
    private static final Logger LOG = LoggerFactory.getLogger(ObsoleteFinalizerRemover.class);
    private static final String FINALIZER = Api.GROUP + "/issues";

    private static final RetryPolicy<Object> RETRY = RetryPolicy.builder()
            .withMaxRetries(-1)
            .withBackoff(Duration.ofSeconds(1), Duration.ofMinutes(1))
            .withMaxDuration(Duration.ofHours(1))
            .onFailedAttempt(
                    attempt -> LOG.warn("Could not remove the finalizer {}", FINALIZER, attempt.getLastException()))
            .build();

    @Override
    public void changed(AgentSpawner spawner, boolean exists) {
        if (exists && spawner.hasFinalizer(FINALIZER)) {
            Thread.startVirtualThread(() -> Failsafe.with(RETRY).run(() -> remove(spawner)));
        }
    }

    private void remove(AgentSpawner cached) {
        AgentSpawner current = client.resource(cached).get();
        if (current != null && current.hasFinalizer(FINALIZER)) {
            String path = "/metadata/finalizers/" + current.getFinalizers().indexOf(FINALIZER);
            // The test makes the patch fail if the finalizer has moved since it was read.
            List<Map<String, String>> patch = List.of(
                    Map.of("op", "test", "path", path, "value", FINALIZER), Map.of("op", "remove", "path", path));
            client.resource(current).patch(PatchContext.of(PatchType.JSON), Json.write(patch));
        }
    }
}
