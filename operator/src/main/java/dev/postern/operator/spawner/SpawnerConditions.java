package dev.postern.operator.spawner;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.operator.reconcile.Conditions;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.reconcile.KubernetesEvents;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes the health of a spawner's triggers into its conditions, and records an Event when a failure begins. */
record SpawnerConditions(KubernetesClient client, Clock clock) {
    /** The first failure is shown. Without one, the conditions stay as they are until every trigger knows its health. */
    void update(SpawnerStore store, List<Health> triggers) {
        Optional<Health.Failure> failure = triggers.stream()
                .filter(Health.Failure.class::isInstance)
                .map(Health.Failure.class::cast)
                .findFirst();
        if (failure.isPresent() || triggers.stream().allMatch(Health.Healthy.class::isInstance)) {
            AgentSpawner spawner = store.spawner();
            store.updateStatus(status -> status.withConditions(
                    conditions(spawner, failure), spawner.getMetadata().getGeneration()));
            failure.ifPresent(found -> recordIfNew(spawner, found));
        }
    }

    /** For when the rest of the status is unreadable or out of date, and must be left as it is. */
    void patch(AgentSpawner spawner, Health.Failure failure) {
        Map<String, Object> status = Map.of(
                "conditions",
                conditions(spawner, Optional.of(failure)),
                "observedGeneration",
                spawner.getMetadata().getGeneration());
        client.resource(spawner)
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(Map.of("status", status)));
        recordIfNew(spawner, failure);
    }

    /** @param before the spawner before the failure was written into its conditions */
    private void recordIfNew(AgentSpawner before, Health.Failure failure) {
        String reason = failure.reason().value();
        if (conditionsOf(before).stream()
                .noneMatch(condition -> condition.getReason().equals(reason))) {
            KubernetesEvents.record(
                    client,
                    KubernetesEvents.about(
                            before,
                            reason + before.getMetadata().getResourceVersion(),
                            "Warning",
                            failure.reason(),
                            Text.singleLine(failure.message()),
                            clock.instant()));
        }
    }

    private static String problemsOfRepositories(AgentSpawner spawner) {
        return Optional.ofNullable(spawner.getStatus())
                .map(SpawnerStatus::selection)
                .flatMap(selection -> selection.problems().stream().findFirst())
                .map(first -> "status.selection.problems lists the repositories that are not served, such as: " + first)
                .orElse("");
    }

    private static List<Condition> conditionsOf(AgentSpawner spawner) {
        return requireNonNullElse(spawner.getStatus(), SpawnerStatus.NONE).conditions();
    }

    private List<Condition> conditions(AgentSpawner spawner, Optional<Health.Failure> failure) {
        Reason healthy = spawner.getSpec().suspend() ? Reason.SUSPENDED : Reason.ACTIVE;
        boolean reconciling = failure.isPresent() && !(failure.get() instanceof Health.Permanent);
        return new Conditions(
                        conditionsOf(spawner),
                        spawner.getMetadata().getGeneration(),
                        failure.map(Health.Failure::reason).orElse(healthy),
                        Text.singleLine(
                                failure.map(Health.Failure::message).orElseGet(() -> problemsOfRepositories(spawner))),
                        clock)
                .of(failure.isEmpty(), reconciling);
    }
}
