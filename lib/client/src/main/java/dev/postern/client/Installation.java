package dev.postern.client;

import dev.postern.crds.Api;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.authorization.v1.LocalSubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.LocalSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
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

    /** There may be a release in a namespace whose ConfigMaps the user may not list, or whose permissions they may not look up. */
    record Forbidden(KubernetesClientException cause) implements Installation {}

    /** Finds only a release of this version, because another version's settings may mean something else. */
    static Installation find(KubernetesClient client, String namespace, String version) {
        try {
            for (var configMaps : List.of(
                    client.configMaps().inNamespace(namespace),
                    client.configMaps().inAnyNamespace())) {
                Optional<OperatorConfig> config = configMaps
                        .withLabels(Map.of("app.kubernetes.io/name", "postern", "app.kubernetes.io/version", version))
                        .list()
                        .getItems()
                        .stream()
                        .flatMap(configMap -> trustedFor(namespace, configMap, client).stream())
                        .findFirst();
                if (config.isPresent()) {
                    return new Found(config.get());
                }
            }
            return new NotFound();
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
                return new Forbidden(e);
            }
            throw e;
        }
    }

    /**
     * The settings include the proxy and the certificates with which the plugin sends the namespace's credentials. Those from
     * another namespace are therefore used only if the operator there can read these credentials anyway.
     */
    private static Optional<OperatorConfig> trustedFor(String namespace, ConfigMap configMap, KubernetesClient client) {
        String home = configMap.getMetadata().getNamespace();
        return parse(configMap)
                .filter(config -> config.watched().isEmpty() || config.watched().contains(namespace))
                .filter(config -> home.equals(namespace)
                        || mayReadSecrets("system:serviceaccount:" + home + ":" + config.release(), namespace, client));
    }

    private static boolean mayReadSecrets(String user, String namespace, KubernetesClient client) {
        LocalSubjectAccessReview review = new LocalSubjectAccessReviewBuilder()
                .withNewSpec()
                .withUser(user)
                .withNewResourceAttributes()
                .withNamespace(namespace)
                .withVerb("get")
                .withResource("secrets")
                .withName(Api.SECRET)
                .endResourceAttributes()
                .endSpec()
                .build();
        return client.authorization()
                .v1()
                .localSubjectAccessReview()
                .inNamespace(namespace)
                .create(review)
                .getStatus()
                .getAllowed();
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
