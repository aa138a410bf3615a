package dev.postern.supervisor.process;

import dev.postern.common.net.HeaderLines;
import dev.postern.common.text.Text;
import dev.postern.protocol.model.ModelApi;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The variables of the agent's container that hold a model's key, headers or address.
 *
 * @param secrets the keys in them, which must not reach the agent under any other name either
 */
record WithheldVariables(Map<String, String> variables, List<String> secrets) {
    /** A shorter value is a placeholder for a server that needs no key, and could be part of any variable. */
    private static final int MIN_KEY_CHARS = 12;

    static WithheldVariables of(Map<String, String> container, List<String> names) {
        Map<String, String> variables = new HashMap<>(container);
        variables.keySet().retainAll(Set.copyOf(names));
        return new WithheldVariables(
                variables,
                variables.entrySet().stream()
                        .flatMap(variable -> secretsIn(variable.getKey(), variable.getValue()))
                        .toList());
    }

    boolean covers(String name, String value) {
        return variables.containsKey(name) || secrets.stream().anyMatch(value::contains);
    }

    private static Stream<String> secretsIn(String name, String value) {
        if (Stream.of(ModelApi.values()).map(ModelApi::baseUrlVariable).anyMatch(name::equals)) {
            return Stream.empty();
        }
        if (Stream.of(ModelApi.values()).map(ModelApi::headersVariable).anyMatch(name::equals)) {
            return value.lines()
                    .flatMap(line -> HeaderLines.tokenIn(
                            line.substring(line.indexOf(':') + 1).strip())
                            .stream());
        }
        return Stream.of(Text.trimSecret(value).strip()).filter(key -> key.length() >= MIN_KEY_CHARS);
    }
}
