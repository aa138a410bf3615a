package dev.postern.planner.run;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Api;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.Optional;

/** One key of one Secret. */
public record SecretKey(String secret, String key) {
    public static SecretKey inAgentSecrets(String key) {
        return new SecretKey(Api.SECRET, key);
    }

    /** Empty for a variable that does not come from a Secret. */
    public static Optional<SecretKey> of(EnvVar variable) {
        return Optional.ofNullable(variable.getValueFrom())
                .map(source -> source.getSecretKeyRef())
                .map(selector -> new SecretKey(
                        requireNonNullElse(selector.getName(), ""), requireNonNullElse(selector.getKey(), "")));
    }
}
