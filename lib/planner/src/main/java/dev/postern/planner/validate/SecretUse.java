package dev.postern.planner.validate;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a Station's pod reads a Secret.
 *
 * @param keys empty for all of them
 */
record SecretUse(String where, String secret, List<String> keys) {
    static Stream<SecretUse> in(PodSpec pod) {
        return Stream.concat(
                StationRules.containers(pod).stream().flatMap(SecretUse::in),
                pod.getVolumes().stream().flatMap(SecretUse::in));
    }

    static Stream<SecretUse> mountedIn(Container container, PodSpec pod) {
        Set<String> mounted =
                container.getVolumeMounts().stream().map(VolumeMount::getName).collect(toSet());
        return pod.getVolumes().stream()
                .filter(volume -> mounted.contains(volume.getName()))
                .flatMap(SecretUse::in);
    }

    private static Stream<SecretUse> in(Container container) {
        String where = "container " + container.getName();
        Stream<SecretUse> variables = container.getEnv().stream()
                .flatMap(variable -> Stream.ofNullable(variable.getValueFrom()))
                .flatMap(source -> Stream.ofNullable(source.getSecretKeyRef()))
                .flatMap(selector -> of("env of " + where, selector.getName(), Stream.ofNullable(selector.getKey())));
        Stream<SecretUse> whole = container.getEnvFrom().stream()
                .flatMap(source -> Stream.ofNullable(source.getSecretRef()))
                .flatMap(reference -> of("envFrom of " + where, reference.getName(), Stream.empty()));
        return Stream.concat(variables, whole);
    }

    private static Stream<SecretUse> in(Volume volume) {
        String where = "volume " + volume.getName();
        Stream<SecretUse> plain = Stream.ofNullable(volume.getSecret())
                .flatMap(source -> of(where, source.getSecretName(), keys(source.getItems())));
        Stream<SecretUse> projected = Stream.ofNullable(volume.getProjected())
                .flatMap(source -> source.getSources().stream())
                .flatMap(source -> Stream.ofNullable(source.getSecret()))
                .flatMap(source -> of(where, source.getName(), keys(source.getItems())));
        return Stream.concat(plain, projected);
    }

    private static Stream<SecretUse> of(String where, @Nullable String secret, Stream<String> keys) {
        return secret == null ? Stream.empty() : Stream.of(new SecretUse(where, secret, keys.toList()));
    }

    private static Stream<String> keys(List<KeyToPath> items) {
        return items.stream().map(KeyToPath::getKey);
    }

    boolean covers(String name, Set<String> wanted) {
        return secret.equals(name) && !wanted.isEmpty() && (keys.isEmpty() || !Collections.disjoint(keys, wanted));
    }
}
