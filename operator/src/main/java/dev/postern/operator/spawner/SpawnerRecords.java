package dev.postern.operator.spawner;

import dev.postern.crds.Labels;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.OwnerReferences;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonDeletingOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.Optional;

/** Keeps each of a spawner's records in a ConfigMap that the spawner owns. */
record SpawnerRecords(KubernetesClient client, AgentSpawner spawner) {
    private static final String KEY = "record.json";

    Optional<String> read(String name) {
        return Optional.ofNullable(named(name).get())
                .map(found -> found.getData().get(KEY));
    }

    void write(String name, String text) {
        ConfigMap record = new ConfigMapBuilder()
                .withNewMetadata()
                .withName(objectName(name))
                .withNamespace(spawner.getMetadata().getNamespace())
                .addToLabels(Labels.SPAWNER, spawner.getMetadata().getName())
                .addToOwnerReferences(OwnerReferences.controlledBy(spawner))
                .endMetadata()
                .addToData(KEY, text)
                .build();
        client.resource(record).createOr(NonDeletingOperation::update);
    }

    void delete(String name) {
        named(name).delete();
    }

    private Resource<ConfigMap> named(String name) {
        return client.configMaps()
                .inNamespace(spawner.getMetadata().getNamespace())
                .withName(objectName(name));
    }

    /** The hash keeps it from meeting a user's ConfigMap, or one of an earlier spawner with the same name. */
    private String objectName(String name) {
        return spawner.getMetadata().getName() + "-" + name + "-"
                + ObjectNames.hash(spawner.getMetadata().getUid()).substring(0, 10);
    }
}
