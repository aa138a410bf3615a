package dev.postern.planner.run;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Variables that the recipe and the Station set.
 *
 * @param values from the recipe's {@code env}
 * @param mapped from the recipe's {@code secrets}: by name, the key of {@code agent-secrets}
 * @param station from the {@code env} of the Station's agent container
 */
public record Variables(Map<String, String> values, Map<String, String> mapped, List<EnvVar> station) {

    public static String nameOf(EnvVar variable) {
        return requireNonNullElse(variable.getName(), "");
    }

    public Variables filter(Predicate<String> ofRecipe, Predicate<EnvVar> ofStation) {
        return new Variables(
                filter(values, ofRecipe),
                filter(mapped, ofRecipe),
                station.stream().filter(ofStation).toList());
    }

    public List<String> names() {
        return Stream.of(
                        values.keySet().stream(),
                        mapped.keySet().stream(),
                        station.stream().map(Variables::nameOf))
                .flatMap(names -> names)
                .distinct()
                .toList();
    }

    /** The Secret keys that the variables of these names are read from. If two variables share a name, the later one counts. */
    public Stream<SecretKey> sources(Predicate<String> named) {
        Map<String, EnvVar> byName = new HashMap<>();
        station.forEach(variable -> byName.put(nameOf(variable), variable));
        return Stream.concat(
                filter(mapped, named).values().stream().map(SecretKey::inAgentSecrets),
                filter(byName, named).values().stream().flatMap(variable -> SecretKey.of(variable).stream()));
    }

    private static <V> Map<String, V> filter(Map<String, V> all, Predicate<String> named) {
        Map<String, V> some = new TreeMap<>(all);
        some.keySet().removeIf(named.negate());
        return some;
    }
}
