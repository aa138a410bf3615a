package dev.postern.archive.api;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.Optional;

/** What the archive asks the API server. */
public interface ClusterFacts {
    /** Returns the keys with which the cluster signs the tokens of ServiceAccounts, as a JSON Web Key Set. */
    String signingKeys();

    Optional<Namespace> namespace(String name);

    record Namespace(String uid, Instant created) {
        /** Something from before the namespace was created belongs to an earlier one of the same name. */
        boolean existedAt(Instant time) {
            return !time.isBefore(created);
        }
    }

    static ClusterFacts of(KubernetesClient client) {
        return new ClusterFacts() {
            @Override
            public String signingKeys() {
                return client.raw("/openid/v1/jwks");
            }

            @Override
            public Optional<Namespace> namespace(String name) {
                return Optional.ofNullable(client.namespaces().withName(name).get())
                        .map(found -> new Namespace(
                                found.getMetadata().getUid(),
                                Instant.parse(found.getMetadata().getCreationTimestamp())));
            }
        };
    }
}
