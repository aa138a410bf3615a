package dev.postern.operator.render;

import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Api;
import dev.postern.protocol.AgentPlan;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses a run with delivery in which a git credential would reach the agent or one of the Station's containers. */
final class CredentialRoutes {
    private final Set<String> gitKeys;

    private CredentialRoutes(Set<String> gitKeys) {
        this.gitKeys = gitKeys;
    }

    static void check(Run run, AgentPlan agent, PodSpec pod) throws Refusal {
        boolean delivers = agent.delivery() != null;
        Set<String> gitKeys = run.repos().stream()
                .filter(_ -> delivers)
                .flatMap(repo -> Stream.ofNullable(repo.tokenSecret()))
                .collect(toSet());
        for (AgentPlan.SecretVariable secret : agent.secrets()) {
            if (gitKeys.contains(secret.key())) {
                throw new Refusal(
                        "CredentialMapped",
                        "the git credential's key " + secret.key() + " is also mapped into the agent, as "
                                + secret.name());
            }
        }
        CredentialRoutes routes = new CredentialRoutes(gitKeys);
        for (Container container : StationRules.containers(pod)) {
            routes.check(container);
        }
        for (Volume volume : pod.getVolumes()) {
            routes.check(volume);
        }
    }

    private void check(Container container) throws Refusal {
        String where = "container " + container.getName();
        for (EnvVar variable : container.getEnv()) {
            SecretKeySelector selector = variable.getValueFrom() == null
                    ? null
                    : variable.getValueFrom().getSecretKeyRef();
            if (selector != null) {
                check(
                        "env of " + where,
                        selector.getName(),
                        Stream.ofNullable(selector.getKey()).toList());
            }
        }
        for (EnvFromSource source : container.getEnvFrom()) {
            if (source.getSecretRef() != null) {
                check("envFrom of " + where, source.getSecretRef().getName(), List.of());
            }
        }
    }

    private void check(Volume volume) throws Refusal {
        String where = "volume " + volume.getName();
        if (volume.getSecret() != null) {
            check(
                    where,
                    volume.getSecret().getSecretName(),
                    keys(volume.getSecret().getItems()));
        }
        if (volume.getProjected() != null) {
            for (VolumeProjection source : volume.getProjected().getSources()) {
                if (source.getSecret() != null) {
                    check(
                            where,
                            source.getSecret().getName(),
                            keys(source.getSecret().getItems()));
                }
            }
        }
    }

    /** @param keys empty for all of the Secret */
    private void check(String where, @Nullable String secret, List<String> keys) throws Refusal {
        if (secret != null && secret.startsWith(Names.PLAN_PREFIX)) {
            throw new Refusal(
                    "CredentialRoute",
                    "the Station's " + where + " reads a run's plan, which may hold a broker credential");
        }
        if (Api.SECRET.equals(secret)
                && !gitKeys.isEmpty()
                && (keys.isEmpty() || !Collections.disjoint(keys, gitKeys))) {
            throw new Refusal(
                    "CredentialRoute",
                    "the Station's " + where + " would expose the git credential in " + Api.SECRET
                            + ": name only other keys");
        }
    }

    private static List<String> keys(List<KeyToPath> items) {
        return items.stream().map(KeyToPath::getKey).toList();
    }
}
