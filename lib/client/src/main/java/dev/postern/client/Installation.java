package dev.postern.client;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The result of looking for the Helm release of Postern that watches a namespace. */
public sealed interface Installation {
    record Found(OperatorConfig config) implements Installation {
        /** This is twice the lease's duration, which allows for an error in the local clock. */
        private static final Duration MAX_LEASE_AGE = Duration.ofSeconds(30);

        /** Returns whether a replica of the operator has recently renewed the leader's lease. */
        public boolean isOperatorRunning(KubernetesClient client) {
            return Optional.ofNullable(client.leases()
                            .inNamespace(config.namespace())
                            .withName(config.release())
                            .get())
                    .map(lease -> lease.getSpec().getRenewTime())
                    .filter(renewed -> renewed.toInstant().isAfter(Instant.now().minus(MAX_LEASE_AGE)))
                    .isPresent();
        }
    }

    record NotFound() implements Installation {}

    /** There may be a release in a namespace whose ConfigMaps the user may not list. */
    record Forbidden(KubernetesClientException cause) implements Installation {}

    /** Finds only a release of this version, because another version's settings may mean something else. */
    static Installation find(KubernetesClient client, String namespace, String version) {
        Installation anywhere = search(client.configMaps().inAnyNamespace(), namespace, version);
        return anywhere instanceof Forbidden
                        && search(client.configMaps().inNamespace(namespace), namespace, version) instanceof Found found
                ? found
                : anywhere;
    }

    private static Installation search(
            FilterWatchListDeletable<ConfigMap, ConfigMapList, Resource<ConfigMap>> configMaps,
            String namespace,
            String version) {
        try {
            return configMaps
                    .withLabels(Map.of("app.kubernetes.io/name", "postern", "app.kubernetes.io/version", version))
                    .list()
                    .getItems()
                    .stream()
                    .flatMap(configMap -> parse(configMap).stream())
                    .filter(config ->
                            config.watched().isEmpty() || config.watched().contains(namespace))
                    .<Installation>map(Found::new)
                    .findFirst()
                    .orElseGet(NotFound::new);
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
                return new Forbidden(e);
            }
            throw e;
        }
    }

    /** Anyone can give a ConfigMap the chart's labels, so one with invalid content is skipped. */
    private static Optional<OperatorConfig> parse(ConfigMap configMap) {
        try {
            return Optional.ofNullable(configMap.getData().get(OperatorConfig.FILE))
                    .map(OperatorConfig::parse)
                    .filter(config -> config.watched() != null && config.pods() != null);
        } catch (RuntimeException | StackOverflowError _) {
            return Optional.empty();
        }
    }
}
