package dev.postern.planner.run;

import dev.postern.common.text.Text;
import dev.postern.planner.problem.ListEntry;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a Station's pod reads a Secret.
 *
 * @param field where the Station says so, below its spec
 * @param description the same in words, such as "volume cache"
 * @param keys empty for all of them
 */
public record SecretUse(String field, String description, String secret, List<String> keys) {

    private static final int MAX_NAME_CHARS = 100;

    static Stream<SecretUse> inContainer(String field, Container container) {
        String name = " of container " + shortened(container.getName());
        Stream<SecretUse> variables = ListEntry.of(field + ".env", container.getEnv()).stream()
                .flatMap(variable -> Stream.ofNullable(variable.value().getValueFrom())
                        .flatMap(source -> Stream.ofNullable(source.getSecretKeyRef()))
                        .flatMap(selector -> of(
                                variable.field(),
                                "env" + name,
                                selector.getName(),
                                Stream.ofNullable(selector.getKey()))));
        Stream<SecretUse> whole = ListEntry.of(field + ".envFrom", container.getEnvFrom()).stream()
                .flatMap(source -> Stream.ofNullable(source.value().getSecretRef())
                        .flatMap(reference ->
                                of(source.field(), "envFrom" + name, reference.getName(), Stream.empty())));
        return Stream.concat(variables, whole);
    }

    static Stream<SecretUse> inVolume(String field, Volume volume) {
        String description = "volume " + shortened(volume.getName());
        Stream<SecretUse> plain = Stream.ofNullable(volume.getSecret())
                .flatMap(source -> of(field, description, source.getSecretName(), keys(source.getItems())));
        Stream<SecretUse> projected = Stream.ofNullable(volume.getProjected())
                .flatMap(source -> source.getSources().stream())
                .flatMap(source -> Stream.ofNullable(source.getSecret()))
                .flatMap(source -> of(field, description, source.getName(), keys(source.getItems())));
        return Stream.concat(plain, projected);
    }

    private static Stream<SecretUse> of(
            String field, String description, @Nullable String secret, Stream<String> keys) {
        return secret == null ? Stream.empty() : Stream.of(new SecretUse(field, description, secret, keys.toList()));
    }

    /** The message for each use repeats this name, and nothing has checked its length yet. */
    private static String shortened(@Nullable String name) {
        return Text.truncate(String.valueOf(name), MAX_NAME_CHARS);
    }

    private static Stream<String> keys(List<KeyToPath> items) {
        return items.stream().map(KeyToPath::getKey);
    }

    public boolean readsAnyOf(String secretName, Set<String> wanted) {
        return secret.equals(secretName)
                && !wanted.isEmpty()
                && (keys.isEmpty() || !Collections.disjoint(keys, wanted));
    }
}
